// How much a demand matters. A lower rank is served first.
'use strict';

module.exports = /** @type {const} */ ({ REQUIRED: 0, SOUGHT: 1, OPTIONAL: 2 });
