tosca_definitions_version: tosca_simple_yaml_1_3

description: A MySQL database on a machine of its own.

imports:
  - types.yaml

topology_template:
  inputs:
    cloud: {type: string, default: "https://openstack.example"}
    port: {type: integer, default: 3306}
    password: {type: string, default: change-me-soon}

  node_templates:
    openstack:
      type: OpenStack
      properties: {endpoint: {get_input: cloud}}

    vm:
      type: UbuntuVM
      properties: {address: 192.0.2.20}
      capabilities:
        host: {properties: {num_cpus: 2, mem_size: 4 GB}}
      requirements:
        - cloud: openstack

    dbms:
      type: tosca.nodes.DBMS
      properties: {port: {get_input: port}}
      requirements:
        - host: vm
      interfaces:
        Standard:
          operations:
            create: {implementation: scripts/say.sh, inputs: {TEXT: installed MySQL}}

    db:
      type: tosca.nodes.Database
      properties: {name: shop, password: {get_input: password}}
      requirements:
        - host: dbms
      interfaces:
        Standard:
          operations:
            create: {implementation: scripts/say.sh, inputs: {TEXT: created the database}}
            configure: {implementation: scripts/say.sh, inputs: {TEXT: inserted the schema}}

  outputs:
    db_endpoint: {type: string, value: {concat: [{get_attribute: [vm, private_address]}, ":", {get_property: [dbms, port]}]}}
    db_name: {type: string, value: {get_property: [db, name]}}
    db_password: {type: string, value: {get_property: [db, password]}}
