// tosca.kubernetes: writes Dockerfiles, Kubernetes resources, scripts and a readme, and outputs
// what is left to do for `clout kubernetes`. See docs/kubernetes.md.
'use strict';

const { transform } = require('./export/kubernetes/transform');
const stages = require('./graph/stages');

if (stages.ensure('resolve')) transform();
