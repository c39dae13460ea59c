tosca_definitions_version: tosca_simple_yaml_1_3

description: The shop with real servers, which need only python3. The storefront asks each instance of the API.

node_types:
  shop.Service:
    derived_from: tosca.nodes.SoftwareComponent
    attributes:
      url: {type: string}
    interfaces:
      Standard:
        operations:
          start:
            implementation: {primary: scripts/serve.sh, dependencies: [programs/server.py]}
            inputs:
              address: {type: string, default: {get_attribute: [HOST, private_address]}}
          stop: scripts/stop.sh

relationship_types:
  shop.Asks:
    derived_from: tosca.relationships.DependsOn
    interfaces:
      Configure:
        operations:
          add_target:
            implementation: scripts/link.sh
            inputs:
              url: {type: string, default: {get_attribute: [TARGET, url]}}
          remove_target: scripts/link.sh

topology_template:
  inputs:
    api_servers: {type: integer, default: 1}

  node_templates:
    east:
      type: tosca.nodes.Compute
      capabilities:
        host:
          properties: {num_cpus: 2, mem_size: 4 GB}

    west:
      type: tosca.nodes.Compute
      capabilities:
        host:
          properties: {num_cpus: 8, mem_size: 16 GB}
        scalable:
          properties: {max_instances: 5, default_instances: {get_input: api_servers}}

    api:
      type: shop.Service
      requirements:
        - host: west

    storefront:
      type: shop.Service
      requirements:
        - host: east
        - dependency: {node: api, relationship: shop.Asks}

  outputs:
    url:
      value: {get_attribute: [storefront, url]}
