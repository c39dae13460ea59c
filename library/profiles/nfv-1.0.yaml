# The types of the TOSCA Simple Profile for NFV 1.0, on top of Simple Profile 1.2.
#
# The profile never left draft. These are the types of its last draft (04), then those of draft 03 that
# descriptors still use. The draft's listings are incomplete, so a property is required only where a
# descriptor means nothing without it. The types of draft 03 have the members and parents that OpenStack's
# tosca-parser gives them, except where a comment says otherwise, and put no limit on a target's node type.
tosca_definitions_version: tosca_simple_yaml_1_3

data_types:
  tosca.datatypes.nfv.L2AddressData:
    description: A link-layer address; the draft gives it no fields.
    metadata: {partitura.names: L2AddressData nfv.L2AddressData}
    derived_from: tosca.datatypes.Root

  tosca.datatypes.nfv.L3AddressData:
    description: How a connection point gets its IP addresses.
    metadata: {partitura.names: L3AddressData nfv.L3AddressData}
    derived_from: tosca.datatypes.Root
    properties:
      ip_address_assignment: {type: boolean, description: The orchestrator assigns the address.}
      floating_ip_activated: {type: boolean}
      ip_address_type: {type: string, required: false, constraints: [{valid_values: [ipv4, ipv6]}]}
      number_of_ip_address: {type: integer, required: false}

  tosca.datatypes.nfv.AddressData:
    description: An address of a connection point.
    metadata: {partitura.names: AddressData nfv.AddressData}
    derived_from: tosca.datatypes.Root
    properties:
      address_type: {type: string, constraints: [{valid_values: [mac_address, ip_address]}]}
      l2_address_data: {type: tosca.datatypes.nfv.L2AddressData, required: false}
      l3_address_data: {type: tosca.datatypes.nfv.L3AddressData, required: false}

  tosca.datatypes.nfv.VirtualNetworkInterfaceRequirements:
    description: What a virtual network interface must support.
    metadata: {partitura.names: VirtualNetworkInterfaceRequirements nfv.VirtualNetworkInterfaceRequirements}
    derived_from: tosca.datatypes.Root
    properties:
      name: {type: string, required: false}
      description: {type: string, required: false}
      support_mandatory: {type: boolean, required: false}
      requirement: {type: string}

  tosca.datatypes.nfv.ConnectivityType:
    description: The protocol and shape of a virtual link.
    metadata: {partitura.names: ConnectivityType nfv.ConnectivityType}
    derived_from: tosca.datatypes.Root
    properties:
      layer_protocol:
        type: string
        constraints: [{valid_values: [ethernet, mpls, odu2, ipv4, ipv6, pseudo_wire]}]
      flow_pattern: {type: string, required: false}

  # Tools spell the name with `request_` or `requested_`, so neither is required.
  tosca.datatypes.nfv.RequestedAdditionalCapability:
    description: A special feature, such as acceleration, that a unit asks for.
    metadata: {partitura.names: RequestedAdditionalCapability nfv.RequestedAdditionalCapability}
    derived_from: tosca.datatypes.Root
    properties:
      request_additional_capability_name: {type: string, required: false}
      requested_additional_capability_name: {type: string, required: false}
      support_mandatory: {type: boolean}
      min_requested_additional_capability_version: {type: string, required: false}
      preferred_requested_additional_capability_version: {type: string, required: false}
      target_performance_parameters: {type: map, entry_schema: {type: string}}

  tosca.datatypes.nfv.VirtualMemory:
    description: The memory of a virtual machine.
    metadata: {partitura.names: VirtualMemory nfv.VirtualMemory}
    derived_from: tosca.datatypes.Root
    properties:
      virtual_mem_size: {type: scalar-unit.size}
      virtual_mem_oversubscription_policy: {type: string, required: false}
      numa_enabled: {type: boolean, required: false}

  tosca.datatypes.nfv.VirtualCpuPinning:
    description: How virtual processors are tied to real ones.
    metadata: {partitura.names: VirtualCpuPinning nfv.VirtualCpuPinning}
    derived_from: tosca.datatypes.Root
    properties:
      cpu_pinning_policy: {type: string, required: false, constraints: [{valid_values: [static, dynamic]}]}
      cpu_pinning_map: {type: map, required: false, entry_schema: {type: string}}

  tosca.datatypes.nfv.VirtualCpu:
    description: The processors of a virtual machine.
    metadata: {partitura.names: VirtualCpu nfv.VirtualCpu}
    derived_from: tosca.datatypes.Root
    properties:
      cpu_architecture: {type: string, required: false}
      num_virtual_cpu: {type: integer}
      virtual_cpu_clock: {type: scalar-unit.frequency, required: false}
      virtual_cpu_oversubscription_policy: {type: string, required: false}
      virtual_cpu_pinning: {type: tosca.datatypes.nfv.VirtualCpuPinning, required: false}

  tosca.datatypes.nfv.VnfcConfigurableProperties:
    description: The settings of a VNF component.
    metadata: {partitura.names: VnfcConfigurableProperties nfv.VnfcConfigurableProperties}
    derived_from: tosca.datatypes.Root
    properties:
      additional_vnfc_configurable_properties: {type: map, required: false, entry_schema: {type: string}}

artifact_types:
  tosca.artifacts.nfv.SwImage:
    description: The software image of a unit or a volume.
    metadata: {partitura.names: SwImage nfv.SwImage}
    derived_from: tosca.artifacts.Deployment.Image
    properties:
      name: {type: string}
      version: {type: string, required: false}
      checksum: {type: string}
      container_format: {type: string}
      disk_format: {type: string}
      min_disk: {type: scalar-unit.size}
      min_ram: {type: scalar-unit.size, required: false}
      size: {type: scalar-unit.size}
      sw_image: {type: string, description: Where the image is.}
      operating_system: {type: string, required: false}
      supported_virtualisation_environments: {type: list, required: false, entry_schema: {type: string}}

capability_types:
  tosca.capabilities.nfv.VirtualBindable:
    description: Takes connection points.
    metadata: {partitura.names: VirtualBindable nfv.VirtualBindable}
    derived_from: tosca.capabilities.network.Bindable

  # An Endpoint, as Monitor is a ConnectsTo and can lead to nothing else.
  tosca.capabilities.nfv.Metric:
    description: An endpoint for monitoring.
    metadata: {partitura.names: Metric nfv.Metric}
    derived_from: tosca.capabilities.Endpoint

  tosca.capabilities.nfv.VirtualCompute:
    description: The virtual hardware of a unit.
    metadata: {partitura.names: VirtualCompute nfv.VirtualCompute}
    derived_from: tosca.capabilities.Root
    properties:
      requested_additional_capabilities:
        type: map
        required: false
        entry_schema: {type: tosca.datatypes.nfv.RequestedAdditionalCapability}
      virtual_memory: {type: tosca.datatypes.nfv.VirtualMemory}
      virtual_cpu: {type: tosca.datatypes.nfv.VirtualCpu}

  # Draft 04 refers to the next two without defining them.
  tosca.capabilities.nfv.VirtualStorage:
    description: A volume that a unit can use.
    metadata: {partitura.names: VirtualStorage nfv.VirtualStorage}
    derived_from: tosca.capabilities.Root

  tosca.capabilities.nfv.VirtualLinkable:
    description: A virtual link that connection points can join.
    metadata: {partitura.names: VirtualLinkable nfv.VirtualLinkable}
    derived_from: tosca.capabilities.network.Linkable

  # Draft 03.
  tosca.capabilities.nfv.Forwarder:
    description: Can be a hop of a forwarding path.
    metadata: {partitura.names: Forwarder nfv.Forwarder}
    derived_from: tosca.capabilities.Root

  tosca.capabilities.nfv.HA:
    description: A unit that another can back up.
    metadata: {partitura.names: HA nfv.HA}
    derived_from: tosca.capabilities.Root
    valid_source_types: [tosca.nodes.nfv.VDU]

  tosca.capabilities.nfv.HA.ActiveActive:
    description: Both units of a pair serve at once.
    metadata: {partitura.names: HA.ActiveActive nfv.HA.ActiveActive}
    derived_from: tosca.capabilities.nfv.HA

  tosca.capabilities.nfv.HA.ActivePassive:
    description: One unit of a pair serves, and the other stands by.
    metadata: {partitura.names: HA.ActivePassive nfv.HA.ActivePassive}
    derived_from: tosca.capabilities.nfv.HA

relationship_types:
  tosca.relationships.nfv.VirtualBindsTo:
    description: A connection point belongs to a unit.
    metadata: {partitura.names: VirtualBindsTo nfv.VirtualBindsTo}
    derived_from: tosca.relationships.network.BindsTo
    valid_target_types: [tosca.capabilities.nfv.VirtualBindable]

  tosca.relationships.nfv.Monitor:
    description: The source watches the target's metrics.
    metadata: {partitura.names: Monitor nfv.Monitor}
    derived_from: tosca.relationships.ConnectsTo
    valid_target_types: [tosca.capabilities.nfv.Metric]

  # Draft 04 refers to the next two without defining them.
  tosca.relationships.nfv.VDU.AttachedTo:
    description: A unit uses a volume.
    metadata: {partitura.names: VDU.AttachedTo nfv.VDU.AttachedTo}
    derived_from: tosca.relationships.Root
    valid_target_types: [tosca.capabilities.nfv.VirtualStorage]
    properties:
      location: {type: string, required: false, description: The mount point.}

  tosca.relationships.nfv.VirtualLinksTo:
    description: A connection point joins a virtual link.
    metadata: {partitura.names: VirtualLinksTo nfv.VirtualLinksTo}
    derived_from: tosca.relationships.network.LinksTo
    valid_target_types: [tosca.capabilities.nfv.VirtualLinkable]

  # Draft 03.
  tosca.relationships.nfv.ForwardsTo:
    description: A forwarding path passes through the target.
    metadata: {partitura.names: ForwardsTo nfv.ForwardsTo}
    derived_from: tosca.relationships.Root
    valid_target_types: [tosca.capabilities.nfv.Forwarder]

  tosca.relationships.nfv.HA:
    description: Two units back each other up.
    metadata: {partitura.names: HA nfv.HA}
    derived_from: tosca.relationships.Root
    valid_target_types: [tosca.capabilities.nfv.HA]

node_types:
  # The draft deprecates some of what Compute has, which a derived type cannot take away.
  tosca.nodes.nfv.VDU.Compute:
    description: The machine of a virtualisation deployment unit.
    metadata: {partitura.names: VDU.Compute nfv.VDU.Compute}
    derived_from: tosca.nodes.Compute
    properties:
      name: {type: string}
      description: {type: string}
      boot_order: {type: list, required: false, entry_schema: {type: string}}
      nfvi_constraints: {type: list, required: false, entry_schema: {type: string}}
      configurable_properties: {type: map, entry_schema: {type: tosca.datatypes.nfv.VnfcConfigurableProperties}}
    capabilities:
      virtual_compute: {type: tosca.capabilities.nfv.VirtualCompute}
      virtual_binding: {type: tosca.capabilities.nfv.VirtualBindable}
      monitoring_parameter: {type: tosca.capabilities.nfv.Metric}
    requirements:
      - virtual_storage:
          capability: tosca.capabilities.nfv.VirtualStorage
          node: tosca.nodes.nfv.VDU.VirtualStorage
          relationship: tosca.relationships.nfv.VDU.AttachedTo
          occurrences: [0, UNBOUNDED]

  tosca.nodes.nfv.VDU.VirtualStorage:
    description: A volume of a virtualisation deployment unit.
    metadata: {partitura.names: VDU.VirtualStorage nfv.VDU.VirtualStorage}
    derived_from: tosca.nodes.Root
    properties:
      type_of_storage: {type: string}
      size_of_storage: {type: scalar-unit.size}
      rdma_enabled: {type: boolean, required: false}
    capabilities:
      virtual_storage: {type: tosca.capabilities.nfv.VirtualStorage}

  tosca.nodes.nfv.Cpd:
    description: A connection point.
    metadata: {partitura.names: Cpd nfv.Cpd}
    derived_from: tosca.nodes.Root
    properties:
      layer_protocol:
        type: string
        required: false
        constraints: [{valid_values: [ethernet, mpls, odu2, ipv4, ipv6, pseudo_wire]}]
      role: {type: string, required: false, constraints: [{valid_values: [root, leaf]}]}
      description: {type: string, required: false}
      address_data: {type: list, required: false, entry_schema: {type: tosca.datatypes.nfv.AddressData}}

  # `virtual_link` is optional: a point that faces outwards has no link inside its descriptor.
  tosca.nodes.nfv.VduCpd:
    description: A connection point of a virtualisation deployment unit.
    metadata: {partitura.names: VduCpd nfv.VduCpd}
    derived_from: tosca.nodes.nfv.Cpd
    properties:
      bitrate_requirement: {type: integer, required: false}
      virtual_network_interface_requirements:
        type: list
        required: false
        entry_schema: {type: tosca.datatypes.nfv.VirtualNetworkInterfaceRequirements}
    requirements:
      - virtual_link:
          capability: tosca.capabilities.nfv.VirtualLinkable
          relationship: tosca.relationships.nfv.VirtualLinksTo
          occurrences: [0, 1]
      - virtual_binding:
          capability: tosca.capabilities.nfv.VirtualBindable
          node: tosca.nodes.nfv.VDU.Compute
          relationship: tosca.relationships.nfv.VirtualBindsTo

  tosca.nodes.nfv.VnfVirtualLinkDesc:
    description: A virtual link inside a network function.
    metadata: {partitura.names: VnfVirtualLinkDesc nfv.VnfVirtualLinkDesc}
    derived_from: tosca.nodes.Root
    properties:
      connectivity_type: {type: tosca.datatypes.nfv.ConnectivityType}
      description: {type: string, required: false}
      test_access: {type: list, required: false, entry_schema: {type: string}}
    capabilities:
      virtual_linkable: {type: tosca.capabilities.nfv.VirtualLinkable}

  # Draft 03 from here on. Its descriptors expose links through substitution, so they are optional.
  # `version` is text, which takes all that the type version does.
  tosca.nodes.nfv.VNF:
    description: A virtual network function.
    metadata: {partitura.names: VNF nfv.VNF}
    derived_from: tosca.nodes.Root
    properties:
      id: {type: string}
      vendor: {type: string}
      version: {type: string}
    requirements:
      - virtualLink:
          capability: tosca.capabilities.nfv.VirtualLinkable
          relationship: tosca.relationships.nfv.VirtualLinksTo
          occurrences: [0, UNBOUNDED]

  tosca.nodes.nfv.VDU:
    description: A virtualisation deployment unit.
    metadata: {partitura.names: VDU nfv.VDU}
    derived_from: tosca.nodes.Compute
    capabilities:
      virtualbinding: {type: tosca.capabilities.nfv.VirtualBindable}
      monitoring_parameter: {type: tosca.capabilities.nfv.Metric}
      high_availability: {type: tosca.capabilities.nfv.HA}
    requirements:
      - high_availability:
          capability: tosca.capabilities.nfv.HA
          node: tosca.nodes.nfv.VDU
          relationship: tosca.relationships.nfv.HA
          occurrences: [0, 1]

  # The draft derives this from Port, whose `link` and `binding` its examples never assign. Inherited, they
  # would be resolved to any network and machine, so Port is restated here with both optional.
  tosca.nodes.nfv.CP:
    description: A connection point.
    metadata: {partitura.names: CP nfv.CP}
    derived_from: tosca.nodes.Root
    properties:
      ip_address: {type: string, required: false}
      order: {type: integer, required: false, default: 0, constraints: [{greater_or_equal: 0}]}
      is_default: {type: boolean, required: false, default: false}
      ip_range_start: {type: string, required: false}
      ip_range_end: {type: string, required: false}
      type: {type: string, required: false}
      anti_spoof_protection: {type: boolean, required: false}
    attributes:
      address: {type: string}
    capabilities:
      forwarder: {type: tosca.capabilities.nfv.Forwarder}
    requirements:
      - virtualLink:
          capability: tosca.capabilities.nfv.VirtualLinkable
          relationship: tosca.relationships.nfv.VirtualLinksTo
          occurrences: [0, 1]
      - virtualBinding:
          capability: tosca.capabilities.nfv.VirtualBindable
          relationship: tosca.relationships.nfv.VirtualBindsTo
      - link:
          capability: tosca.capabilities.network.Linkable
          relationship: tosca.relationships.network.LinksTo
          occurrences: [0, 1]
      - binding:
          capability: tosca.capabilities.network.Bindable
          relationship: tosca.relationships.network.BindsTo
          occurrences: [0, 1]

  tosca.nodes.nfv.VL:
    description: A virtual link.
    metadata: {partitura.names: VL nfv.VL}
    derived_from: tosca.nodes.network.Network
    properties:
      vendor: {type: string}
    capabilities:
      virtual_linkable: {type: tosca.capabilities.nfv.VirtualLinkable}

  tosca.nodes.nfv.VL.ELine:
    description: A link between two points.
    metadata: {partitura.names: VL.ELine nfv.VL.ELine}
    derived_from: tosca.nodes.nfv.VL

  tosca.nodes.nfv.VL.ELAN:
    description: A link on which all points reach each other.
    metadata: {partitura.names: VL.ELAN nfv.VL.ELAN}
    derived_from: tosca.nodes.nfv.VL

  tosca.nodes.nfv.VL.ETree:
    description: A link from a root to leaves.
    metadata: {partitura.names: VL.ETree nfv.VL.ETree}
    derived_from: tosca.nodes.nfv.VL

  tosca.nodes.nfv.FP:
    description: A forwarding path, with its hops in order.
    metadata: {partitura.names: FP nfv.FP}
    derived_from: tosca.nodes.Root
    properties:
      policy: {type: string, required: false}
    requirements:
      - forwarder:
          capability: tosca.capabilities.nfv.Forwarder
          relationship: tosca.relationships.nfv.ForwardsTo
          occurrences: [1, UNBOUNDED]

group_types:
  # Draft 03.
  tosca.groups.nfv.VNFFG:
    description: A forwarding graph, made of paths.
    metadata: {partitura.names: VNFFG nfv.VNFFG}
    derived_from: tosca.groups.Root
    properties:
      vendor: {type: string}
      version: {type: string}
      number_of_endpoints: {type: integer}
      dependent_virtual_link: {type: list, entry_schema: {type: string}}
      connection_point: {type: list, entry_schema: {type: string}}
      constituent_vnfs: {type: list, entry_schema: {type: string}}
