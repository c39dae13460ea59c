// tosca.merge: makes one topology of the Clouts given with --with, and connects them.
'use strict';

require('./composition/merging').merge();
