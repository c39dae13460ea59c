tosca_definitions_version: tosca_simple_yaml_1_3

description: A PHP application on Apache. It needs a database that it does not have.

imports:
  - types.yaml

interface_types:
  Wiring:
    derived_from: tosca.interfaces.Root
    operations:
      set_endpoint:
        description: Tells the application where its database is.

node_types:
  PHPApplication:
    derived_from: tosca.nodes.WebApplication
    attributes:
      database_url: {type: string}
    requirements:
      - database: {capability: tosca.capabilities.Endpoint.Database, node: tosca.nodes.Database, relationship: SQLConnection}
    interfaces:
      Wiring:
        type: Wiring
        operations:
          set_endpoint:
            implementation: scripts/set-endpoint.sh
            inputs:
              ENDPOINT: {type: string, required: false}
              DATABASE: {type: string, required: false}
              PASSWORD: {type: string, required: false}
            outputs:
              URL: [SELF, database_url]

  PHPModule:
    derived_from: tosca.nodes.SoftwareComponent

topology_template:
  inputs:
    cloud: {type: string, default: "https://openstack.example"}
    port: {type: integer, default: 8080}

  node_templates:
    openstack:
      type: OpenStack
      properties: {endpoint: {get_input: cloud}}

    vm:
      type: UbuntuVM
      properties: {address: 192.0.2.10}
      capabilities:
        host: {properties: {num_cpus: 2, mem_size: 4 GB}}
      requirements:
        - cloud: openstack

    apache:
      type: tosca.nodes.WebServer
      requirements:
        - host: vm
      interfaces:
        Standard:
          operations:
            create:
              implementation: scripts/install-webserver.sh
              inputs: {PORT: {get_input: port}}

    module:
      type: PHPModule
      requirements:
        - host: vm
        - dependency: apache
      interfaces:
        Standard:
          operations:
            create: {implementation: scripts/say.sh, inputs: {TEXT: installed the PHP module}}

    app:
      type: PHPApplication
      requirements:
        - host: apache
        - dependency: module
      interfaces:
        Standard:
          operations:
            create: {implementation: scripts/say.sh, inputs: {TEXT: deployed the application}}

  workflows:
    set_endpoint:
      inputs:
        endpoint: {type: string}
        database: {type: string}
        password: {type: string}
      steps:
        set:
          target: app
          activities:
            - call_operation:
                operation: Wiring.set_endpoint
                inputs:
                  ENDPOINT: {get_input: endpoint}
                  DATABASE: {get_input: database}
                  PASSWORD: {get_input: password}

  outputs:
    url: {type: string, value: {concat: ["http://", {get_attribute: [vm, private_address]}, ":", {get_input: port}]}}
    database_url: {type: string, value: {get_attribute: [app, database_url]}}
