tosca_definitions_version: tosca_simple_yaml_1_3

description: A web server that reads its message of the day from a store.

node_types:
  Daemon:
    derived_from: tosca.nodes.SoftwareComponent
    description: A Python program that is copied to a folder of its own, and listens on a port.
    properties:
      folder: {type: string}
      listen: {type: string, default: 127.0.0.1}
      wanted_port: {type: integer, description: 0 takes any free port.}
    attributes:
      port: {type: integer, description: The port that it has got.}
    interfaces:
      Standard:
        inputs:
          folder: {type: string, default: {get_property: [SELF, folder]}}
        operations:
          create:
            implementation: {primary: scripts/create.sh, dependencies: [programs/serving.py]}
            inputs:
              program: {type: string, default: {get_artifact: [SELF, program]}}
          start:
            implementation: {primary: scripts/start.sh, timeout: 60}
            inputs:
              listen: {type: string, default: {get_property: [SELF, listen]}}
              wanted_port: {type: integer, default: {get_property: [SELF, wanted_port]}}
            outputs:
              port: [SELF, port]
          stop: scripts/stop.sh
          delete: scripts/delete.sh

  Store:
    derived_from: Daemon
    capabilities:
      entries: tosca.capabilities.Endpoint

  Web:
    derived_from: Daemon
    requirements:
      - store: {capability: tosca.capabilities.Endpoint, relationship: tosca.relationships.ConnectsTo}

topology_template:
  inputs:
    message: {type: string, default: Hello from Partitura}
    title: {type: string, default: Message of the day}
    port: {type: integer, default: 8080}
    store_port: {type: integer, default: 0}
    folder: {type: string, default: /tmp/motd}
    store_password: {type: string}

  node_templates:
    vm:
      type: tosca.nodes.Compute

    store:
      type: Store
      properties:
        folder: {concat: [{get_input: folder}, /store]}
        wanted_port: {get_input: store_port}
      artifacts:
        program: {file: programs/store.py, type: tosca.artifacts.File}
      requirements:
        - host: vm
      interfaces:
        Standard:
          operations:
            configure:
              implementation: scripts/configure.py
              inputs:
                settings:
                  password: {get_input: store_password}
                  entries: {message: {get_input: message}}

    web:
      type: Web
      properties:
        folder: {concat: [{get_input: folder}, /web]}
        wanted_port: {get_input: port}
      artifacts:
        program: {file: programs/web.py, type: tosca.artifacts.File}
      requirements:
        - host: vm
        - store: store
      interfaces:
        Standard:
          operations:
            configure:
              implementation: scripts/configure.py
              inputs:
                settings:
                  title: {get_input: title}
                  password: {get_input: store_password}
                  store: {concat: ["http://", {get_property: [store, listen]}, ":", {get_attribute: [store, port]}]}

  outputs:
    url:
      value: {concat: ["http://", {get_property: [web, listen]}, ":", {get_attribute: [web, port]}, /]}
