# The normative types of TOSCA Simple Profile 1.3 (chapter 5 and section 8.5), which 1.2 shares.
#
# Where a type's table and its YAML listing disagree on whether a property is required, it is optional.
# Attributes that only repeat a property are left out, as every property can be read as an attribute.
tosca_definitions_version: tosca_simple_yaml_1_3

data_types:
  tosca.datatypes.Root:
    description: Base of the complex data types.
    metadata: {partitura.names: Root}

  tosca.datatypes.json:
    description: Text that holds a JSON document.
    metadata: {partitura.names: json}
    derived_from: string
    constraints: [{_format: json}]

  tosca.datatypes.xml:
    description: Text that holds an XML document.
    metadata: {partitura.names: xml}
    derived_from: string
    constraints: [{_format: xml}]

  tosca.datatypes.Credential:
    description: A secret and how to present it.
    metadata: {partitura.names: Credential}
    derived_from: tosca.datatypes.Root
    properties:
      protocol: {type: string, required: false}
      token_type: {type: string, default: password}
      token: {type: string}
      keys: {type: map, required: false, entry_schema: {type: string}}
      user: {type: string, required: false}

  tosca.datatypes.TimeInterval:
    description: A period that includes both its ends.
    metadata: {partitura.names: TimeInterval}
    derived_from: tosca.datatypes.Root
    properties:
      start_time: {type: timestamp}
      end_time: {type: timestamp}

  # Sections 5.3.8.4 and 5.3.9.4 leave it to each use which fields of the next two are needed.
  tosca.datatypes.network.NetworkInfo:
    description: A network and a node's addresses on it.
    metadata: {partitura.names: NetworkInfo network.NetworkInfo}
    derived_from: tosca.datatypes.Root
    properties:
      network_name: {type: string, required: false}
      network_id: {type: string, required: false}
      addresses: {type: list, required: false, entry_schema: {type: string}}

  tosca.datatypes.network.PortInfo:
    description: A network interface and its addresses.
    metadata: {partitura.names: PortInfo network.PortInfo}
    derived_from: tosca.datatypes.Root
    properties:
      port_name: {type: string, required: false}
      port_id: {type: string, required: false}
      network_id: {type: string, required: false}
      mac_address: {type: string, required: false}
      addresses: {type: list, required: false, entry_schema: {type: string}}

  tosca.datatypes.network.PortDef:
    description: A port number.
    metadata: {partitura.names: PortDef network.PortDef}
    derived_from: integer
    constraints: [{in_range: [1, 65535]}]

  # The table's upper bound of 65536 is no port; the listing has 65535.
  tosca.datatypes.network.PortSpec:
    description: The ports at the two ends of a connection.
    metadata: {partitura.names: PortSpec network.PortSpec}
    derived_from: tosca.datatypes.Root
    properties:
      protocol: {type: string, default: tcp, constraints: [{valid_values: [udp, tcp, igmp]}]}
      target: {type: tosca.datatypes.network.PortDef, required: false}
      target_range: {type: range, required: false, constraints: [{in_range: [1, 65535]}]}
      source: {type: tosca.datatypes.network.PortDef, required: false}
      source_range: {type: range, required: false, constraints: [{in_range: [1, 65535]}]}

artifact_types:
  tosca.artifacts.Root:
    description: Base of the artifact types.
    metadata: {partitura.names: Root}

  tosca.artifacts.File:
    description: A file that gets no special treatment.
    metadata: {partitura.names: File}
    derived_from: tosca.artifacts.Root

  tosca.artifacts.Deployment:
    description: A package from which a node is installed.
    metadata: {partitura.names: Deployment}
    derived_from: tosca.artifacts.Root

  tosca.artifacts.Deployment.Image:
    description: A ready-to-run image.
    metadata: {partitura.names: Deployment.Image}
    derived_from: tosca.artifacts.Deployment

  tosca.artifacts.Deployment.Image.VM:
    description: The image of a virtual machine.
    metadata: {partitura.names: Deployment.Image.VM}
    derived_from: tosca.artifacts.Deployment.Image

  tosca.artifacts.Implementation:
    description: Code that carries out an operation.
    metadata: {partitura.names: Implementation}
    derived_from: tosca.artifacts.Root

  tosca.artifacts.Implementation.Bash:
    description: A Bash script.
    metadata: {partitura.names: Implementation.Bash Bash}
    derived_from: tosca.artifacts.Implementation
    mime_type: application/x-sh
    file_ext: [sh]

  tosca.artifacts.Implementation.Python:
    description: A Python script.
    metadata: {partitura.names: Implementation.Python Python}
    derived_from: tosca.artifacts.Implementation
    mime_type: application/x-python
    file_ext: [py]

  tosca.artifacts.template:
    description: Input for a template engine.
    metadata: {partitura.names: template}
    derived_from: tosca.artifacts.Root

capability_types:
  tosca.capabilities.Root:
    description: Base of the capability types.
    metadata: {partitura.names: Root}

  tosca.capabilities.Node:
    description: What every node offers, so that others can depend on it.
    metadata: {partitura.names: Node}
    derived_from: tosca.capabilities.Root

  tosca.capabilities.Container:
    description: Hosts other nodes.
    metadata: {partitura.names: Container}
    derived_from: tosca.capabilities.Root

  tosca.capabilities.Compute:
    description: Hosts other nodes on processors, memory and disk.
    metadata: {partitura.names: Compute}
    derived_from: tosca.capabilities.Container
    properties:
      name: {type: string, required: false}
      num_cpus: {type: integer, required: false, constraints: [{greater_or_equal: 1}]}
      cpu_frequency: {type: scalar-unit.frequency, required: false, constraints: [{greater_or_equal: 0.1 GHz}]}
      disk_size: {type: scalar-unit.size, required: false, constraints: [{greater_or_equal: 0 MB}]}
      mem_size: {type: scalar-unit.size, required: false, constraints: [{greater_or_equal: 0 MB}]}

  tosca.capabilities.Network:
    description: Offers a network.
    metadata: {partitura.names: Network}
    derived_from: tosca.capabilities.Root
    properties:
      name: {type: string, required: false}

  tosca.capabilities.Storage:
    description: Offers a place for data.
    metadata: {partitura.names: Storage}
    derived_from: tosca.capabilities.Root
    properties:
      name: {type: string, required: false}

  # Section 5.5.7.4 wants `port` or `ports`, but the specification's own Compute examples set neither.
  tosca.capabilities.Endpoint:
    description: Accepts network connections.
    metadata: {partitura.names: Endpoint}
    derived_from: tosca.capabilities.Root
    properties:
      protocol: {type: string, default: tcp}
      port: {type: tosca.datatypes.network.PortDef, required: false}
      secure: {type: boolean, required: false, default: false}
      url_path: {type: string, required: false}
      port_name: {type: string, required: false}
      network_name: {type: string, required: false, default: PRIVATE}
      initiator:
        description: The side that opens the connection.
        type: string
        required: false
        default: source
        constraints: [{valid_values: [source, target, peer]}]
      ports:
        type: map
        required: false
        entry_schema: {type: tosca.datatypes.network.PortSpec}
        constraints: [{min_length: 1}]
    attributes:
      ip_address: {type: string}

  tosca.capabilities.Endpoint.Public:
    description: An endpoint that the internet can reach.
    metadata: {partitura.names: Endpoint.Public}
    derived_from: tosca.capabilities.Endpoint
    properties:
      network_name: {type: string, default: PUBLIC, constraints: [{equal: PUBLIC}]}
      floating: {type: boolean, default: false, status: experimental, description: Take the address from a pool.}
      dns_name: {type: string, required: false, status: experimental}

  tosca.capabilities.Endpoint.Admin:
    description: An endpoint for administration, always secured.
    metadata: {partitura.names: Endpoint.Admin}
    derived_from: tosca.capabilities.Endpoint
    properties:
      secure: {type: boolean, default: true, constraints: [{equal: true}]}

  tosca.capabilities.Endpoint.Database:
    description: An endpoint for a database's clients.
    metadata: {partitura.names: Endpoint.Database}
    derived_from: tosca.capabilities.Endpoint

  tosca.capabilities.Attachment:
    description: A device that can be attached to a machine.
    metadata: {partitura.names: Attachment}
    derived_from: tosca.capabilities.Root

  tosca.capabilities.OperatingSystem:
    description: The system that a machine runs.
    metadata: {partitura.names: OperatingSystem}
    derived_from: tosca.capabilities.Root
    properties:
      architecture: {type: string, required: false}
      type: {type: string, required: false}
      distribution: {type: string, required: false}
      version: {type: version, required: false}

  tosca.capabilities.Scalable:
    description: Bounds on a node's number of instances.
    metadata: {partitura.names: Scalable}
    derived_from: tosca.capabilities.Root
    properties:
      min_instances: {type: integer, default: 1}
      max_instances: {type: integer, default: 1}
      default_instances: {type: integer, required: false}

  tosca.capabilities.network.Bindable:
    description: Takes network ports.
    metadata: {partitura.names: Bindable network.Bindable}
    derived_from: tosca.capabilities.Node

  tosca.capabilities.network.Linkable:
    description: A network that ports can join.
    metadata: {partitura.names: Linkable network.Linkable}
    derived_from: tosca.capabilities.Node

interface_types:
  # The listings derive this and tosca.nodes.Root from tosca.entity.Root, which is grammar and no type.
  tosca.interfaces.Root:
    description: Base of the interface types.
    metadata: {partitura.names: Root}

  tosca.interfaces.node.lifecycle.Standard:
    description: The life of a node.
    metadata: {partitura.names: Standard node.lifecycle.Standard}
    derived_from: tosca.interfaces.Root
    operations:
      create: {}
      configure: {}
      start: {}
      stop: {}
      delete: {}

  # The listing lacks remove_source, which section 5.8.5.4.1 calls.
  tosca.interfaces.relationship.Configure:
    description: The life of a relationship.
    metadata: {partitura.names: Configure relationship.Configure}
    derived_from: tosca.interfaces.Root
    operations:
      pre_configure_source: {}
      pre_configure_target: {}
      post_configure_source: {}
      post_configure_target: {}
      add_target: {}
      add_source: {}
      target_changed: {}
      remove_target: {}
      remove_source: {}

relationship_types:
  # `state` and its default are in the table only, here and for nodes.
  tosca.relationships.Root:
    description: Base of the relationship types.
    metadata: {partitura.names: Root}
    attributes:
      tosca_id: {type: string}
      tosca_name: {type: string}
      state: {type: string, default: initial}
    interfaces:
      Configure: {type: tosca.interfaces.relationship.Configure}

  tosca.relationships.DependsOn:
    description: The source needs the target.
    metadata: {partitura.names: DependsOn}
    derived_from: tosca.relationships.Root
    valid_target_types: [tosca.capabilities.Node]

  tosca.relationships.HostedOn:
    description: The source runs on the target.
    metadata: {partitura.names: HostedOn}
    derived_from: tosca.relationships.Root
    valid_target_types: [tosca.capabilities.Container]

  tosca.relationships.ConnectsTo:
    description: The source reaches the target over a network.
    metadata: {partitura.names: ConnectsTo}
    derived_from: tosca.relationships.Root
    valid_target_types: [tosca.capabilities.Endpoint]
    properties:
      credential: {type: tosca.datatypes.Credential, required: false}

  tosca.relationships.AttachesTo:
    description: The source mounts the target.
    metadata: {partitura.names: AttachesTo}
    derived_from: tosca.relationships.Root
    valid_target_types: [tosca.capabilities.Attachment]
    properties:
      location: {type: string, constraints: [{min_length: 1}], description: The mount point.}
      device: {type: string, required: false}

  tosca.relationships.RoutesTo:
    description: The source forwards traffic to the target.
    metadata: {partitura.names: RoutesTo}
    derived_from: tosca.relationships.ConnectsTo
    valid_target_types: [tosca.capabilities.Endpoint]

  tosca.relationships.network.LinksTo:
    description: A port joins a network.
    metadata: {partitura.names: LinksTo network.LinksTo}
    derived_from: tosca.relationships.DependsOn
    valid_target_types: [tosca.capabilities.network.Linkable]

  tosca.relationships.network.BindsTo:
    description: A port belongs to a machine.
    metadata: {partitura.names: BindsTo network.BindsTo}
    derived_from: tosca.relationships.DependsOn
    valid_target_types: [tosca.capabilities.network.Bindable]

node_types:
  tosca.nodes.Root:
    description: Base of the node types.
    metadata: {partitura.names: Root}
    attributes:
      tosca_id: {type: string}
      tosca_name: {type: string}
      state: {type: string, default: initial}
    capabilities:
      feature: {type: tosca.capabilities.Node}
    requirements:
      - dependency:
          capability: tosca.capabilities.Node
          node: tosca.nodes.Root
          relationship: tosca.relationships.DependsOn
          occurrences: [0, UNBOUNDED]
    interfaces:
      Standard: {type: tosca.interfaces.node.lifecycle.Standard}

  # The listing's empty valid_source_types is read as no restriction: else nothing could run here.
  tosca.nodes.Abstract.Compute:
    description: Computing power, with no word on storage or networks.
    metadata: {partitura.names: Abstract.Compute}
    derived_from: tosca.nodes.Root
    capabilities:
      host: {type: tosca.capabilities.Compute}

  # The listing lets only a SoftwareComponent on `host`. Real templates host nodes of any type there.
  tosca.nodes.Compute:
    description: A real or virtual machine.
    metadata: {partitura.names: Compute}
    derived_from: tosca.nodes.Abstract.Compute
    attributes:
      private_address: {type: string}
      public_address: {type: string}
      networks: {type: map, entry_schema: {type: tosca.datatypes.network.NetworkInfo}}
      ports: {type: map, entry_schema: {type: tosca.datatypes.network.PortInfo}}
    capabilities:
      host: {type: tosca.capabilities.Compute}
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
          capability: tosca.capabilities.Compute
          node: tosca.nodes.Compute
          relationship: tosca.relationships.HostedOn

  tosca.nodes.WebServer:
    description: Software that hosts web applications.
    metadata: {partitura.names: WebServer}
    derived_from: tosca.nodes.SoftwareComponent
    capabilities:
      data_endpoint: {type: tosca.capabilities.Endpoint}
      admin_endpoint: {type: tosca.capabilities.Endpoint.Admin}
      host: {type: tosca.capabilities.Compute, valid_source_types: [tosca.nodes.WebApplication]}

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
          capability: tosca.capabilities.Compute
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
      host: {type: tosca.capabilities.Compute, valid_source_types: [tosca.nodes.Database]}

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
          capability: tosca.capabilities.Compute
          node: tosca.nodes.DBMS
          relationship: tosca.relationships.HostedOn

  tosca.nodes.Abstract.Storage:
    description: Room for data, with no word on machines or networks.
    metadata: {partitura.names: Abstract.Storage AbstractStorage}
    derived_from: tosca.nodes.Root
    properties:
      name: {type: string}
      size: {type: scalar-unit.size, required: false, default: 0 MB, constraints: [{greater_or_equal: 0 MB}]}

  # The table's least maxsize is 1 GB and the listing's 0 GB: the wider holds.
  tosca.nodes.Storage.ObjectStorage:
    description: A store of objects, reached over a network.
    metadata: {partitura.names: Storage.ObjectStorage ObjectStorage tosca.nodes.ObjectStorage}
    derived_from: tosca.nodes.Abstract.Storage
    properties:
      maxsize: {type: scalar-unit.size, required: false, constraints: [{greater_or_equal: 0 GB}]}
    capabilities:
      storage_endpoint: {type: tosca.capabilities.Endpoint}

  # The table's least size of 1 MB would refuse the inherited default, so the listing holds.
  tosca.nodes.Storage.BlockStorage:
    description: A volume for one machine.
    metadata: {partitura.names: Storage.BlockStorage BlockStorage tosca.nodes.BlockStorage}
    derived_from: tosca.nodes.Abstract.Storage
    properties:
      volume_id: {type: string, required: false, description: An existing volume to use.}
      snapshot_id: {type: string, required: false, description: A snapshot to start from.}
    capabilities:
      attachment: {type: tosca.capabilities.Attachment}

  tosca.nodes.Container.Runtime:
    description: Software that runs containers.
    metadata: {partitura.names: Container.Runtime}
    derived_from: tosca.nodes.SoftwareComponent
    capabilities:
      host: {type: tosca.capabilities.Compute, valid_source_types: [tosca.nodes.Container.Application]}
      scalable: {type: tosca.capabilities.Scalable}

  # `host` asks for a Container, not the listing's Compute, as chapter 9 refines it to Container.Docker.
  # `storage` and `network` are optional: no normative node has a Storage capability, and the
  # specification's own container example assigns neither.
  tosca.nodes.Container.Application:
    description: An application in a container.
    metadata: {partitura.names: Container.Application}
    derived_from: tosca.nodes.Root
    requirements:
      - host:
          capability: tosca.capabilities.Container
          node: tosca.nodes.Container.Runtime
          relationship: tosca.relationships.HostedOn
      - storage: {capability: tosca.capabilities.Storage, occurrences: [0, UNBOUNDED]}
      - network: {capability: tosca.capabilities.Endpoint, occurrences: [0, UNBOUNDED]}

  tosca.nodes.LoadBalancer:
    description: Spreads clients over applications.
    metadata: {partitura.names: LoadBalancer}
    derived_from: tosca.nodes.Root
    properties:
      algorithm: {type: string, required: false, status: experimental}
    capabilities:
      client: {type: tosca.capabilities.Endpoint.Public, occurrences: [0, UNBOUNDED]}
    requirements:
      - application:
          capability: tosca.capabilities.Endpoint
          relationship: tosca.relationships.RoutesTo
          occurrences: [0, UNBOUNDED]

  # dhcp_enabled is in the table only.
  tosca.nodes.network.Network:
    description: A logical network, new or existing.
    metadata: {partitura.names: Network network.Network}
    derived_from: tosca.nodes.Root
    properties:
      ip_version: {type: integer, required: false, default: 4, constraints: [{valid_values: [4, 6]}]}
      cidr: {type: string, required: false}
      start_ip: {type: string, required: false}
      end_ip: {type: string, required: false}
      gateway_ip: {type: string, required: false}
      network_name: {type: string, required: false}
      network_id: {type: string, required: false, description: An existing network to use.}
      segmentation_id: {type: string, required: false, description: A VLAN or tunnel number.}
      network_type: {type: string, required: false}
      physical_network: {type: string, required: false}
      dhcp_enabled: {type: boolean, required: false, default: true}
    capabilities:
      link: {type: tosca.capabilities.network.Linkable}

  tosca.nodes.network.Port:
    description: A machine's interface to a network.
    metadata: {partitura.names: Port network.Port}
    derived_from: tosca.nodes.Root
    properties:
      ip_address: {type: string, required: false}
      order:
        description: Its place among the machine's interfaces.
        type: integer
        required: false
        default: 0
        constraints: [{greater_or_equal: 0}]
      is_default: {type: boolean, required: false, default: false, description: Carries the default route.}
      ip_range_start: {type: string, required: false}
      ip_range_end: {type: string, required: false}
    requirements:
      - link:
          capability: tosca.capabilities.network.Linkable
          relationship: tosca.relationships.network.LinksTo
      - binding:
          capability: tosca.capabilities.network.Bindable
          relationship: tosca.relationships.network.BindsTo

group_types:
  # The listing keeps a Standard interface, although section 3.7.11.3 takes interfaces from groups.
  tosca.groups.Root:
    description: Base of the group types.
    metadata: {partitura.names: Root}
    interfaces: {Standard: {type: tosca.interfaces.node.lifecycle.Standard}}

policy_types:
  tosca.policies.Root:
    description: Base of the policy types.
    metadata: {partitura.names: Root}

  tosca.policies.Placement:
    description: Says where nodes go.
    metadata: {partitura.names: Placement}
    derived_from: tosca.policies.Root

  tosca.policies.Scaling:
    description: Says how many instances nodes have.
    metadata: {partitura.names: Scaling}
    derived_from: tosca.policies.Root

  tosca.policies.Update:
    description: Says how nodes are updated.
    metadata: {partitura.names: Update}
    derived_from: tosca.policies.Root

  tosca.policies.Performance:
    description: Says how well nodes must perform.
    metadata: {partitura.names: Performance}
    derived_from: tosca.policies.Root
