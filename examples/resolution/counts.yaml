tosca_definitions_version: tosca_2_0

description: >-
  Workers share out the CPUs of the hosts, and each uses the cache in its host's zone. With
  -i workers=4 they still fit; with 5 they do not.

capability_types:
  Compute:
    properties:
      cpus: {type: integer}
  Storage: {}

relationship_types:
  RunsOn: {}
  Uses: {}

node_types:
  Located:
    properties:
      zone: {type: string}
  Host:
    derived_from: Located
    capabilities:
      compute: Compute
  Cache:
    derived_from: Located
    capabilities:
      storage: Storage
  Program:
    requirements:
      - host: {capability: Compute, relationship: RunsOn, count_range: [1, 1]}
      - cache: {capability: Storage, relationship: Uses, count_range: [0, 1]}

service_template:
  inputs:
    workers: {type: integer, default: 3}

  node_templates:
    east:
      type: Host
      properties: {zone: east}
      capabilities: {compute: {properties: {cpus: 4}}}
    west:
      type: Host
      properties: {zone: west}
      capabilities: {compute: {properties: {cpus: 7}}}
    east-cache: {type: Cache, properties: {zone: east}}
    west-cache: {type: Cache, properties: {zone: west}}

    scheduler:
      type: Program
      requirements:
        - host: {allocation: {cpus: 3}}
    worker:
      type: Program
      count: {$get_input: workers}
      requirements:
        - host: {allocation: {cpus: 2}}
        - cache:
            node_filter:
              $equal:
                - $get_property: [SELF, TARGET, zone]
                - $get_property: [SELF, SOURCE, RELATIONSHIP, host, 0, TARGET, zone]
