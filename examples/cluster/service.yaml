tosca_definitions_version: tosca_2_0

description: >-
  Replicas behind a balancer, for scaling and rolling updates. No replica is
  configured before all have been created. The types derive from no profile:
  the planner knows Standard, Configure and HostedOn by their names.

interface_types:
  Standard:
    operations: {create: {}, configure: {}, start: {}, stop: {}, delete: {}}
  Configure:
    operations: {add_target: {}, remove_target: {}}

capability_types:
  Host: {}
  Endpoint: {}

relationship_types:
  HostedOn: {}
  Balances:
    interfaces:
      Configure:
        type: Configure
        operations:
          add_target:
            implementation: say.sh
            inputs:
              message: {type: string, default: adding a backend}
          remove_target:
            implementation: say.sh
            inputs:
              message: {type: string, default: draining a backend}

node_types:
  Machine:
    capabilities:
      host: Host

  Software:
    requirements:
      - host: {capability: Host, relationship: HostedOn}

  Replica:
    derived_from: Software
    properties:
      release: {type: string}
      greeting: {type: string}
    capabilities:
      endpoint: Endpoint
    interfaces:
      Standard:
        type: Standard
        operations:
          create:
            implementation: say.sh
            inputs:
              message: {type: string, default: {$concat: ["unpacking ", {$get_property: [SELF, release]}]}}
          configure:
            implementation: say.sh
            inputs:
              message: {type: string, default: {$get_property: [SELF, greeting]}}
    workflows:
      install:
        barrier: created

  Balancer:
    derived_from: Software
    requirements:
      - backend: {capability: Endpoint, relationship: Balances}

service_template:
  inputs:
    replicas: {type: integer, default: 3}
    release: {type: string, default: "1.0"}
    greeting: {type: string, default: hello}

  node_templates:
    front: {type: Machine, directives: [select]}
    back: {type: Machine, directives: [select]}

    replica:
      type: Replica
      count: {$get_input: replicas}
      properties:
        release: {$get_input: release}
        greeting: {$get_input: greeting}
      requirements:
        - host: back

    balancer:
      type: Balancer
      requirements:
        - host: front
        - backend: {node: replica, count: {$get_input: replicas}}
