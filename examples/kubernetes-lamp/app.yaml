# tosca compile app.yaml -o app.clout
# clout kubernetes app.clout -o out -i db_password=... -i db_root_password=...
tosca_definitions_version: tosca_simple_yaml_1_3

metadata:
  template_name: lamp

description: A PHP page on Apache that lists the notes in a MySQL database.

imports:
  - types.yaml

topology_template:
  inputs:
    title: {type: string, default: Notes}
    replicas: {type: integer, default: 2}
    db_password: {type: string}
    db_root_password: {type: string}

  node_templates:
    web_app:
      type: lamp.PhpApplication
      capabilities:
        app_endpoint:
          properties: {protocol: http, url_path: /index.php, network_name: PUBLIC}
      requirements:
        - host: apache
        - database: db
      interfaces:
        Standard:
          operations:
            # Runs while the image is built.
            create:
              implementation:
                primary: scripts/install.sh
                dependencies: [site/index.php]
              inputs:
                TITLE: {get_input: title}
            # With no script, these go to what the base image runs: Apache.
            start:
              inputs:
                DB_HOST: {get_attribute: [vm2, private_address]}
                DB_PORT: {get_property: [mysql, port]}
                DB_NAME: {get_property: [db, name]}
                DB_USER: {get_property: [db, user]}
                DB_PASSWORD: {get_property: [db, password]}

    apache:
      type: tosca.nodes.WebServer.Apache
      requirements:
        - host: vm1

    vm1:
      type: tosca.nodes.Compute
      capabilities:
        host:
          properties: {mem_size: 256 MiB}
        scalable:
          properties: {max_instances: 10, default_instances: {get_input: replicas}}

    db:
      type: tosca.nodes.Database.MySQL
      properties:
        name: notes
        user: notes
        password: {get_input: db_password}
      requirements:
        - host: mysql
      interfaces:
        Standard:
          operations:
            create: scripts/schema.sql

    mysql:
      type: tosca.nodes.DBMS.MySQL
      properties:
        component_version: "8.4"
        root_password: {get_input: db_root_password}
      requirements:
        - host: vm2

    vm2:
      type: tosca.nodes.Compute
      capabilities:
        host:
          properties: {num_cpus: 1, mem_size: 1 GiB}
      requirements:
        - local_storage:
            node: data
            relationship:
              type: tosca.relationships.AttachesTo
              properties: {location: /var/lib/mysql}

    data:
      type: tosca.nodes.Storage.BlockStorage
      properties: {name: data, size: 10 GiB}
