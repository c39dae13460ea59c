tosca_definitions_version: tosca_simple_yaml_1_3

description: >-
  Tomcat and MySQL on one machine, with a written install. Both are created at
  once, which a generated workflow would not allow, and Tomcat starts only after
  MySQL has, though no relationship says so.

topology_template:
  node_templates:
    compute:
      type: tosca.nodes.Compute

    mysql:
      type: tosca.nodes.DBMS
      requirements:
        - host: compute
      interfaces:
        Standard:
          operations:
            create: {implementation: say.sh, inputs: {message: unpacking MySQL}}
            start: {implementation: say.sh, inputs: {message: starting MySQL}}

    tomcat:
      type: tosca.nodes.WebServer
      requirements:
        - host: compute
      interfaces:
        Standard:
          operations:
            create: {implementation: say.sh, inputs: {message: unpacking Tomcat}}
            start: {implementation: say.sh, inputs: {message: starting Tomcat}}

  workflows:
    install:
      steps:
        compute_install:
          target: compute
          activities:
            - delegate: install
          on_success: [mysql_install, tomcat_install]

        mysql_install:
          target: mysql
          activities:
            - set_state: creating
            - call_operation: Standard.create
            - set_state: created
            - set_state: starting
            - call_operation: Standard.start
            - set_state: started
          on_success: [tomcat_start]

        tomcat_install:
          target: tomcat
          activities:
            - set_state: creating
            - call_operation: Standard.create
            - set_state: created
          on_success: [tomcat_start]

        tomcat_start:
          target: tomcat
          activities:
            - set_state: starting
            - call_operation: Standard.start
            - set_state: started
