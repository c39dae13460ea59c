// tosca.merge: makes one topology of the Clouts given with --with, and connects them.
'use strict';

require('./graph/arguments').warnOfMisspelt(['name', 'resolve', 'suggest']);
require('./composition/merging').merge();
