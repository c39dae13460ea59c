tosca_definitions_version: tosca_simple_yaml_1_3

description: A shop in three tiers. The input api_zone moves the middle one to another server.

imports:
  - types.yaml

topology_template:
  inputs:
    api_zone:
      description: Where the API runs.
      type: string
      default: east
      constraints:
        - valid_values: [east, west]
    db_port:
      type: PortDef
      default: 5432

  node_templates:
    east:
      type: shop.Server
      properties: {zone: east}
      capabilities:
        host:
          properties: {num_cpus: 2, mem_size: 4 GB}

    west:
      type: shop.Server
      properties: {zone: west}
      capabilities:
        host:
          properties: {num_cpus: 8, mem_size: 16 GB}

    postgres:
      type: tosca.nodes.DBMS
      properties:
        port: {get_input: db_port}
      requirements:
        # Any server with enough memory: only west has it.
        - host:
            node_filter:
              capabilities:
                - host:
                    properties:
                      - mem_size: {greater_or_equal: 8 GB}

    orders:
      type: tosca.nodes.Database
      properties:
        name: orders
        port: {get_property: [HOST, port]}
      requirements:
        - host: postgres

    api:
      type: shop.Api
      properties:
        database_url:
          concat:
            - postgres://
            - get_property: [postgres, host, zone]
            - ".shop.example:"
            - get_property: [SELF, database, port]
            - /
            - get_property: [SELF, database, name]
      capabilities:
        endpoint:
          properties: {protocol: http, port: 8080}
      requirements:
        - host:
            node_filter:
              properties:
                - zone: {equal: {get_input: api_zone}}
        - database: orders

    nginx:
      type: tosca.nodes.WebServer
      requirements:
        - host: east

    storefront:
      type: shop.Storefront
      properties:
        api_url:
          concat:
            - http://
            - get_property: [api, host, zone]
            - ".shop.example:"
            - get_property: [SELF, api, port]
      requirements:
        - host: nginx
        - api: api

  outputs:
    api_url:
      value: {get_property: [storefront, api_url]}
    database_url:
      value: {get_property: [api, database_url]}
