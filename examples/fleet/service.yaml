tosca_definitions_version: tosca_2_0

description: >-
  Web servers behind HAProxy, to operate: they have a check, roll to a new release
  with no request lost, and scale when they report their load. It needs python3
  and haproxy, and listens on loopback only. A release that is not a number
  starts, and then answers with errors.

imports:
  - profile: org.oasis-open.simple:2.0

interface_types:
  Health:
    operations:
      check: {}
    notifications:
      load: {}

relationship_types:
  Balances:
    derived_from: DependsOn
    interfaces:
      Configure:
        inputs:
          folder: {type: string, default: {$get_property: [SOURCE, folder]}}
        operations:
          add_target:
            implementation: scripts/balancer.py
            inputs:
              port: {type: integer, default: {$get_attribute: [TARGET, port]}}
          remove_target: scripts/balancer.py

node_types:
  Server:
    derived_from: SoftwareComponent
    properties:
      folder: {type: string}
      release: {type: string}
    attributes:
      port: {type: integer}
      load: {type: integer, default: 50}
    interfaces:
      Standard:
        inputs:
          folder: {type: string, default: {$get_property: [SELF, folder]}}
        operations:
          create: scripts/server.py
          start:
            implementation: scripts/server.py
            inputs:
              release: {type: string, default: {$get_property: [SELF, release]}}
            outputs:
              port: [SELF, port]
          stop: scripts/server.py
          delete: scripts/server.py
      Health:
        type: Health
        inputs:
          folder: {type: string, default: {$get_property: [SELF, folder]}}
        operations:
          check: scripts/server.py
        notifications:
          load:
            outputs:
              percent: [SELF, load]

  Balancer:
    derived_from: SoftwareComponent
    properties:
      folder: {type: string}
      port: {type: integer}
    requirements:
      - backend: {capability: Node, relationship: Balances, count_range: [1, UNBOUNDED]}
    interfaces:
      Standard:
        inputs:
          folder: {type: string, default: {$get_property: [SELF, folder]}}
        operations:
          create: scripts/balancer.py
          start:
            implementation: scripts/balancer.py
            inputs:
              port: {type: integer, default: {$get_property: [SELF, port]}}
          stop: scripts/balancer.py
          delete: scripts/balancer.py

service_template:
  inputs:
    folder: {type: string, description: An absolute path for the files of all programs.}
    port: {type: integer, default: 8080}
    release: {type: string, default: "1"}
    servers:
      type: integer
      default: 2
      validation: {$and: [{$greater_or_equal: [$value, 2]}, {$less_or_equal: [$value, 4]}]}

  node_templates:
    vm:
      type: Compute

    web:
      type: Server
      count: {$get_input: servers}
      properties:
        folder: {$get_input: folder}
        release: {$get_input: release}
      requirements:
        - host: vm

    balancer:
      type: Balancer
      properties:
        folder: {$get_input: folder}
        port: {$get_input: port}
      requirements:
        - host: vm
        - backend: {node: web, count: {$get_input: servers}}

  policies:
    - elastic:
        type: Scaling
        targets: [web]
        triggers:
          busy:
            event: Health.load
            condition: {$greater_than: [{$get_attribute: [SELF, load]}, 80]}
            action:
              - delegate: {workflow: scale, inputs: {by: 1}}
          idle:
            event: Health.load
            condition: {$less_than: [{$get_attribute: [SELF, load]}, 20]}
            action:
              - delegate: {workflow: scale, inputs: {by: -1}}

  outputs:
    url:
      value: {$concat: ["http://127.0.0.1:", {$get_input: port}, /]}
