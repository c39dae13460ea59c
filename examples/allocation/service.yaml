tosca_definitions_version: tosca_simple_yaml_1_3

description: A filter picks the provider at compile time; a selector picks hosts from it at deployment.

imports:
  - types.yaml

topology_template:
  inputs:
    hosts: {type: integer, default: 5}
    copies: {type: integer, default: 1}
    provision: {type: boolean, default: true}

  node_templates:
    rack: {type: Provider, properties: {can_provision: false}}
    cloud: {type: Provider, properties: {can_provision: true}}

    web:
      type: Application
      requirements:
        - host:
            node_filter:
              properties:
                - can_provision: {equal: true}
            relationship:
              properties:
                host_count: {get_input: hosts}
                installations_per_host: {get_input: copies}
                provision: {get_input: provision}
                # At least 6 cores, and either ARM or an x86 that is not from ACME.
                selector:
                  and:
                    - or:
                        - equal: {attribute: [host, architecture], string: arm}
                        - and:
                            - equal: {attribute: [host, architecture], string: x86}
                            - not: {equal: {attribute: [host, vendor], string: ACME}}
                    - greater_or_equal: {attribute: [host, core_count], integer: 6}
