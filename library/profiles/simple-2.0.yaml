# The Simple Profile that OASIS keeps for TOSCA 2.0. A 2.0 file imports it by its name.
#
# It departs from the published files only where they break the standard's rules, or where our 1.3 does too:
# a property with a default is required, and there is no `status` and no type `range`.
tosca_definitions_version: tosca_2_0
profile: org.oasis-open.simple:2.0

dsl_definitions:
  prefixes: &prefixes
    "": 1
    k: 1000
    Ki: 1024
    M: 1000000
    Mi: 1048576
    G: 1000000000
    Gi: 1073741824
    T: 1000000000000
    Ti: 1099511627776

data_types:
  json:
    description: Text that holds a JSON document.
    derived_from: string
    validation: {$_format: [$value, json]}

  xml:
    description: Text that holds an XML document.
    derived_from: string
    validation: {$_format: [$value, xml]}

  Size:
    description: An amount of data.
    derived_from: scalar
    data_type: integer
    units: {B: 1}
    prefixes: *prefixes
    validation: {$greater_or_equal: [$value, 0 B]}

  Time:
    description: A length of time.
    derived_from: scalar
    units: {ns: 0.000000001, us: 0.000001, μs: 0.000001, ms: 0.001, s: 1, m: 60, h: 3600, d: 86400}
    validation: {$greater_or_equal: [$value, 0 s]}

  Frequency:
    description: Events in a second.
    derived_from: scalar
    units: {Hz: 1}
    prefixes: *prefixes
    validation: {$greater_or_equal: [$value, 0 Hz]}

  Bitrate:
    description: Bits or bytes in a second.
    derived_from: scalar
    units: {bps: 1, Bps: 8}
    prefixes: *prefixes
    validation: {$greater_or_equal: [$value, 0 bps]}

  Credential:
    description: A secret and how to present it.
    properties:
      protocol: {type: string, required: false}
      token_type: {type: string, default: password}
      token: {type: string}
      keys: {type: map, required: false, entry_schema: string}
      user: {type: string, required: false}

  TimeInterval:
    description: A period that includes both its ends.
    properties:
      start_time: {type: timestamp}
      end_time: {type: timestamp}

  NetworkInfo:
    description: A network and a node's addresses on it.
    properties:
      network_name: {type: string, required: false}
      network_id: {type: string, required: false}
      addresses: {type: list, required: false, entry_schema: string}

  PortInfo:
    description: A network interface and its addresses.
    properties:
      port_name: {type: string, required: false}
      port_id: {type: string, required: false}
      network_id: {type: string, required: false}
      mac_address: {type: string, required: false}
      addresses: {type: list, required: false, entry_schema: string}

  PortDef:
    description: A port number.
    derived_from: integer
    validation: {$in_range: [$value, [1, 65535]]}

  PortSpec:
    description: The ports at the two ends of a connection.
    properties:
      protocol: {type: string, default: tcp, validation: {$valid_values: [$value, [udp, tcp, igmp]]}}
      target: {type: PortDef, required: false}
      target_range: &ports
        description: The first port and the last.
        type: list
        required: false
        entry_schema: PortDef
        validation: {$and: [$equal: [$length: [$value], 2], $less_or_equal: [$value: [0], $value: [1]]]}
      source: {type: PortDef, required: false}
      source_range: *ports

artifact_types:
  Root:
    description: Base of the artifact types.

  File:
    description: A file that gets no special treatment.
    derived_from: Root

  Deployment:
    description: A package from which a node is installed.
    derived_from: Root

  Deployment.Image:
    description: A ready-to-run image.
    derived_from: Deployment

  Deployment.Image.VM:
    description: The image of a virtual machine.
    derived_from: Deployment.Image

  Implementation:
    description: Code that carries out an operation.
    derived_from: Root

  Implementation.Bash:
    description: A Bash script.
    derived_from: Implementation
    mime_type: application/x-sh
    file_ext: [sh]

  Implementation.Python:
    description: A Python script.
    derived_from: Implementation
    mime_type: application/x-python
    file_ext: [py]

capability_types:
  Node:
    description: What every node offers, so that others can depend on it.

  Container:
    description: Hosts other nodes.

  Compute:
    description: Hosts other nodes on processors, memory and disk.
    derived_from: Container
    properties:
      num_cpus: {type: integer, required: false, validation: {$greater_or_equal: [$value, 1]}}
      cpu_frequency: {type: Frequency, required: false, validation: {$greater_or_equal: [$value, 0.1 GHz]}}
      disk_size: {type: Size, required: false}
      mem_size: {type: Size, required: false}

  Network:
    description: Offers a network.

  Endpoint:
    description: Accepts network connections.
    properties:
      protocol: {type: string, default: tcp}
      port: {type: PortDef, required: false}
      secure: {type: boolean, default: false}
      url_path: {type: string, required: false}
      port_name: {type: string, required: false}
      network_name: {type: string, default: PRIVATE}
      initiator:
        description: The side that opens the connection.
        type: string
        default: source
        validation: {$valid_values: [$value, [source, target, peer]]}
      ports:
        type: map
        required: false
        entry_schema: PortSpec
        validation: {$greater_or_equal: [$length: [$value], 1]}
    attributes:
      ip_address: {type: string}

  Endpoint.Public:
    description: An endpoint that the internet can reach.
    derived_from: Endpoint
    properties:
      network_name: {default: PUBLIC}
      floating: {type: boolean, default: false, description: Take the address from a pool.}
      dns_name: {type: string, required: false}

  Endpoint.Admin:
    description: An endpoint for administration.
    derived_from: Endpoint
    properties:
      secure: {default: true}

  Endpoint.Database:
    description: An endpoint for a database's clients.
    derived_from: Endpoint

  Attachment:
    description: A device that can be attached to a machine.

  OperatingSystem:
    description: The system that a machine runs.
    properties:
      architecture: {type: string, required: false}
      type: {type: string, required: false}
      distribution: {type: string, required: false}
      version: {type: version, required: false}

  Scalable:
    description: Bounds on a node's number of instances.
    properties:
      min_instances: {type: integer, default: 1}
      max_instances: {type: integer, default: 1}
      default_instances: {type: integer, required: false}

  Bindable:
    description: Takes network ports.
    derived_from: Node

  Linkable:
    description: A network that ports can join.
    derived_from: Node

interface_types:
  Lifecycle.Standard:
    description: The life of a node.
    operations: {create: {}, configure: {}, start: {}, modify: {}, stop: {}, delete: {}}

  Relationship.Configure:
    description: The life of a relationship.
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
  Root:
    description: Base of the relationship types.
    interfaces:
      Configure: {type: Relationship.Configure}

  DependsOn:
    description: The source needs the target.
    derived_from: Root
    valid_capability_types: [Node]

  HostedOn:
    description: The source runs on the target.
    derived_from: Root
    valid_capability_types: [Container]

  ConnectsTo:
    description: The source reaches the target over a network.
    derived_from: Root
    valid_capability_types: [Endpoint]
    properties:
      credential: {type: Credential, required: false}

  AttachesTo:
    description: The source mounts the target.
    derived_from: Root
    valid_capability_types: [Attachment]
    properties:
      location: {type: string, validation: {$greater_or_equal: [$length: [$value], 1]}, description: The mount point.}
      device: {type: string, required: false}

  RoutesTo:
    description: The source forwards traffic to the target.
    derived_from: ConnectsTo

  LinksTo:
    description: A port joins a network.
    derived_from: DependsOn
    valid_capability_types: [Linkable]

  BindsTo:
    description: A port belongs to a machine.
    derived_from: DependsOn
    valid_capability_types: [Bindable]

node_types:
  Root:
    description: Base of the node types.
    attributes:
      state: {type: string, default: initial}
    capabilities:
      feature: Node
    requirements:
      - dependency: {capability: Node, node: Root, relationship: DependsOn}
    interfaces:
      Standard: {type: Lifecycle.Standard}

  Abstract.Compute:
    description: Computing power, with no word on storage or networks.
    derived_from: Root
    capabilities:
      host: Compute

  Compute:
    description: A real or virtual machine.
    derived_from: Abstract.Compute
    attributes:
      private_address: {type: string}
      public_address: {type: string}
      networks: {type: map, entry_schema: NetworkInfo}
      ports: {type: map, entry_schema: PortInfo}
    capabilities:
      endpoint: Endpoint.Admin
      os: OperatingSystem
      scalable: Scalable
      binding: Bindable
    requirements:
      - local_storage: {capability: Attachment, node: Storage.BlockStorage, relationship: AttachesTo}

  SoftwareComponent:
    description: Software that runs on a machine.
    derived_from: Root
    properties:
      component_version: {type: version, required: false}
      admin_credential: {type: Credential, required: false}
    requirements:
      - host: {capability: Compute, node: Compute, relationship: HostedOn, count_range: [0, 1]}

  WebServer:
    description: Software that hosts web applications.
    derived_from: SoftwareComponent
    capabilities:
      data_endpoint: Endpoint
      admin_endpoint: Endpoint.Admin
      host: {type: Compute, valid_source_node_types: [WebApplication]}

  WebApplication:
    description: An application inside a web server.
    derived_from: Root
    properties:
      context_root: {type: string, required: false, description: Its URL path on the server.}
    capabilities:
      app_endpoint: Endpoint
    requirements:
      - host: {capability: Compute, node: WebServer, relationship: HostedOn}

  DBMS:
    description: Software that hosts databases.
    derived_from: SoftwareComponent
    properties:
      root_password: {type: string, required: false}
      port: {type: integer, required: false}
    capabilities:
      host: {type: Compute, valid_source_node_types: [Database]}

  Database:
    description: One database of a DBMS.
    derived_from: Root
    properties:
      name: {type: string}
      port: {type: integer, required: false}
      user: {type: string, required: false}
      password: {type: string, required: false}
    capabilities:
      database_endpoint: Endpoint.Database
    requirements:
      - host: {capability: Compute, node: DBMS, relationship: HostedOn}

  Abstract.Storage:
    description: Room for data, with no word on machines or networks.
    derived_from: Root
    properties:
      size: {type: Size, required: false}

  Storage.ObjectStorage:
    description: A store of objects, reached over a network.
    derived_from: Abstract.Storage
    properties:
      name: {type: string}
      maxsize: {type: Size, required: false}
    capabilities:
      storage_endpoint: Endpoint

  Storage.BlockStorage:
    description: A volume for one machine.
    derived_from: Abstract.Storage
    properties:
      size: {validation: {$greater_or_equal: [$value, 1 MB]}}
      volume_id: {type: string, required: false, description: An existing volume to use.}
      snapshot_id: {type: string, required: false, description: A snapshot to start from.}
    capabilities:
      attachment: Attachment

  Container.Runtime:
    description: Software that runs containers.
    derived_from: SoftwareComponent
    capabilities:
      host: Compute
      scalable: Scalable

  Container.Application:
    description: An application in a container.
    derived_from: Root
    requirements:
      - host: {capability: Compute, node: Container.Runtime, relationship: HostedOn}

  LoadBalancer:
    description: Spreads clients over applications.
    derived_from: Root
    properties:
      algorithm: {type: string, required: false}
    capabilities:
      client: Endpoint.Public
    requirements:
      - application: {capability: Endpoint, relationship: RoutesTo}

  Network:
    description: A logical network, new or existing.
    derived_from: Root
    properties:
      ip_version: {type: integer, default: 4, validation: {$valid_values: [$value, [4, 6]]}}
      cidr: {type: string, required: false}
      start_ip: {type: string, required: false}
      end_ip: {type: string, required: false}
      gateway_ip: {type: string, required: false}
      network_name: {type: string, required: false}
      network_id: {type: string, required: false, description: An existing network to use.}
      segmentation_id: {type: string, required: false, description: A VLAN or tunnel number.}
      network_type: {type: string, required: false}
      physical_network: {type: string, required: false}
      dhcp_enabled: {type: boolean, default: false}
    capabilities:
      link: Linkable

  Port:
    description: A machine's interface to a network.
    derived_from: Root
    properties:
      ip_address: {type: string, required: false}
      order:
        description: Its place among the machine's interfaces.
        type: integer
        default: 0
        validation: {$greater_or_equal: [$value, 0]}
      is_default: {type: boolean, default: false, description: Carries the default route.}
      ip_range_start: {type: string, required: false}
      ip_range_end: {type: string, required: false}
    requirements:
      - link: {capability: Linkable, relationship: LinksTo}
      - binding: {capability: Bindable, relationship: BindsTo}

group_types:
  Root:
    description: Base of the group types.
    members: [Root]

policy_types:
  Placement:
    description: Says where nodes go.

  Scaling:
    description: Says how many instances nodes have.

  Update:
    description: Says how nodes are updated.

  Performance:
    description: Says how well nodes must perform.
