tosca_definitions_version: tosca_simple_yaml_1_3

description: >-
  A cold backup of a database, in the spelling of the TOSCA Workflow Proposal.
  The web server is stopped first and started last. If the backup fails, the
  database and the web server are started again all the same.

interface_types:
  Backup:
    derived_from: tosca.interfaces.Root
    operations:
      backup:
        inputs:
          message: {type: string, required: false}

node_types:
  Store:
    derived_from: tosca.nodes.DBMS
    attributes:
      is_master: {type: boolean, default: true}
      version: {type: integer, default: 10}
    capabilities:
      database_endpoint: tosca.capabilities.Endpoint.Database
    interfaces:
      Backup: {type: Backup}

  Site:
    derived_from: tosca.nodes.WebServer
    requirements:
      - database_endpoint:
          capability: tosca.capabilities.Endpoint.Database
          relationship: tosca.relationships.ConnectsTo

topology_template:
  node_templates:
    db_host: {type: tosca.nodes.Compute}
    web_host: {type: tosca.nodes.Compute}

    db:
      type: Store
      requirements:
        - host: db_host
      interfaces:
        Standard:
          operations:
            start: {implementation: say.sh, inputs: {message: starting the database}}
            stop: {implementation: say.sh, inputs: {message: stopping the database}}
        Backup:
          operations:
            backup: say.sh

    ws:
      type: Site
      requirements:
        - host: web_host
        - database_endpoint: db
      interfaces:
        Standard:
          operations:
            start: {implementation: say.sh, inputs: {message: starting the web server}}
            stop: {implementation: say.sh, inputs: {message: stopping the web server}}

  workflows:
    backup:
      inputs:
        storage: {type: string, default: /var/backups}
      preconditions:
        - target: db
          states: [started, stopped]
          attributes: {is_master: true, version: 10}
      steps:
        stop_ws:
          target: ws
          preconditions: {state: started}
          activities:
            - set_state: stopping
            - call_operation: Standard.stop
            - set_state: stopped
          on-success:
            serial: [back_up, restart]

        back_up:
          target: db
          activities:
            - set_state: stopping
            - call_operation: Standard.stop
            - call_operation:
                operation: Backup.backup
                inputs:
                  message: {concat: ["copying the data to ", {get_input: storage}]}
          on-failure: recover

        restart:
          activity: {inline: resume}

        recover:
          activity: {inline: resume}

    resume:
      steps:
        start_db:
          target: db
          activities:
            - set_state: starting
            - call_operation: Standard.start
            - set_state: started
          on-success: start_ws

        start_ws:
          target: ws
          preconditions:
            state: stopped
            requirements: {database_endpoint: available}
          activities:
            - set_state: starting
            - call_operation: Standard.start
            - set_state: started
