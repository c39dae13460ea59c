# What TOSCA Simple Profile 1.1 has otherwise than 1.2 and 1.3: hosts offer a Container, which is a kind of
# Compute and not the reverse, and there are no abstract parents. Later types stay known, for imported files.
tosca_definitions_version: tosca_simple_yaml_1_3

capability_types:
  tosca.capabilities.Compute:
    description: Offers processors, memory and disk.
    metadata: {partitura.names: Compute}
    derived_from: tosca.capabilities.Root
    properties:
      name: {type: string, required: false}
      num_cpus: {type: integer, required: false, constraints: [{greater_or_equal: 1}]}
      cpu_frequency: {type: scalar-unit.frequency, required: false, constraints: [{greater_or_equal: 0.1 GHz}]}
      disk_size: {type: scalar-unit.size, required: false, constraints: [{greater_or_equal: 0 MB}]}
      mem_size: {type: scalar-unit.size, required: false, constraints: [{greater_or_equal: 0 MB}]}

  tosca.capabilities.Container:
    description: Hosts other nodes.
    metadata: {partitura.names: Container}
    derived_from: tosca.capabilities.Compute

node_types:
  tosca.nodes.Compute:
    description: A real or virtual machine.
    metadata: {partitura.names: Compute}
    derived_from: tosca.nodes.Root
    attributes:
      private_address: {type: string}
      public_address: {type: string}
      networks: {type: map, entry_schema: {type: tosca.datatypes.network.NetworkInfo}}
      ports: {type: map, entry_schema: {type: tosca.datatypes.network.PortInfo}}
    capabilities:
      host: {type: tosca.capabilities.Container}
      endpoint: {type: tosca.capabilities.Endpoint.Admin}
      os: {type: tosca.capabilities.OperatingSystem}
      scalable: {type: tosca.capabilities.Scalable}
      binding: {type: tosca.capabilities.network.Bindable}
    requirements:
      - local_storage:
          capability: tosca.capabilities.Attachment
          node: tosca.nodes.Storage.BlockStorage
          relationship: tosca.relationships.AttachesTo
          occurrences: [0, UNBOUNDED]

  tosca.nodes.SoftwareComponent:
    description: Software that runs on a machine.
    metadata: {partitura.names: SoftwareComponent}
    derived_from: tosca.nodes.Root
    properties:
      component_version: {type: version, required: false}
      admin_credential: {type: tosca.datatypes.Credential, required: false}
    requirements:
      - host:
          capability: tosca.capabilities.Container
          node: tosca.nodes.Compute
          relationship: tosca.relationships.HostedOn

  tosca.nodes.WebServer:
    description: Software that hosts web applications.
    metadata: {partitura.names: WebServer}
    derived_from: tosca.nodes.SoftwareComponent
    capabilities:
      data_endpoint: {type: tosca.capabilities.Endpoint}
      admin_endpoint: {type: tosca.capabilities.Endpoint.Admin}
      host: {type: tosca.capabilities.Container, valid_source_types: [tosca.nodes.WebApplication]}

  tosca.nodes.WebApplication:
    description: An application inside a web server.
    metadata: {partitura.names: WebApplication}
    derived_from: tosca.nodes.Root
    properties:
      context_root: {type: string, required: false, description: Its URL path on the server.}
    capabilities:
      app_endpoint: {type: tosca.capabilities.Endpoint}
    requirements:
      - host:
          capability: tosca.capabilities.Container
          node: tosca.nodes.WebServer
          relationship: tosca.relationships.HostedOn

  tosca.nodes.DBMS:
    description: Software that hosts databases.
    metadata: {partitura.names: DBMS}
    derived_from: tosca.nodes.SoftwareComponent
    properties:
      root_password: {type: string, required: false}
      port: {type: integer, required: false}
    capabilities:
      host: {type: tosca.capabilities.Container, valid_source_types: [tosca.nodes.Database]}

  tosca.nodes.Database:
    description: One database of a DBMS.
    metadata: {partitura.names: Database}
    derived_from: tosca.nodes.Root
    properties:
      name: {type: string}
      port: {type: integer, required: false}
      user: {type: string, required: false}
      password: {type: string, required: false}
    capabilities:
      database_endpoint: {type: tosca.capabilities.Endpoint.Database}
    requirements:
      - host:
          capability: tosca.capabilities.Container
          node: tosca.nodes.DBMS
          relationship: tosca.relationships.HostedOn

  tosca.nodes.Storage.ObjectStorage:
    description: A store of objects, reached over a network.
    metadata: {partitura.names: Storage.ObjectStorage ObjectStorage tosca.nodes.ObjectStorage}
    derived_from: tosca.nodes.Root
    properties:
      name: {type: string}
      size: {type: scalar-unit.size, required: false, constraints: [{greater_or_equal: 0 GB}]}
      maxsize: {type: scalar-unit.size, required: false, constraints: [{greater_or_equal: 0 GB}]}
    capabilities:
      storage_endpoint: {type: tosca.capabilities.Endpoint}

  # `size` is optional, as an existing volume needs none.
  tosca.nodes.Storage.BlockStorage:
    description: A volume for one machine.
    metadata: {partitura.names: Storage.BlockStorage BlockStorage tosca.nodes.BlockStorage}
    derived_from: tosca.nodes.Root
    properties:
      size: {type: scalar-unit.size, required: false, constraints: [{greater_or_equal: 1 MB}]}
      volume_id: {type: string, required: false, description: An existing volume to use.}
      snapshot_id: {type: string, required: false, description: A snapshot to start from.}
    capabilities:
      attachment: {type: tosca.capabilities.Attachment}

  tosca.nodes.Container.Runtime:
    description: Software that runs containers.
    metadata: {partitura.names: Container.Runtime}
    derived_from: tosca.nodes.SoftwareComponent
    capabilities:
      host: {type: tosca.capabilities.Container}
      scalable: {type: tosca.capabilities.Scalable}
