// tosca.substitute: implements abstract nodes with the Clouts given with --with.
'use strict';

require('./composition/substitution').substitute();
