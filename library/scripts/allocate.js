// tosca.allocate: chooses hosts from --with inventory=FILE, keeping the choices of --with old=CLOUT.
'use strict';

const { failed } = require('partitura');
const { allocate } = require('./allocation/allocation');
const stages = require('./graph/stages');

if (stages.ensure('resolve') && stages.begin('allocate')) {
  allocate();
  if (!failed()) stages.finish('allocate');
}
