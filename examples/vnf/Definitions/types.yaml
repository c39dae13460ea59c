tosca_definitions_version: tosca_simple_yaml_1_3
description: The few types that this package needs. A real package imports ETSI's type files in their place.

data_types:
  tosca.datatypes.nfv.VduProfile:
    properties:
      min_number_of_instances: {type: integer}
      max_number_of_instances: {type: integer}

capability_types:
  tosca.capabilities.nfv.VirtualBindable: {derived_from: tosca.capabilities.Node}
  tosca.capabilities.nfv.VirtualLinkable: {derived_from: tosca.capabilities.Node}

relationship_types:
  tosca.relationships.nfv.VirtualBindsTo: {derived_from: tosca.relationships.DependsOn}
  tosca.relationships.nfv.VirtualLinksTo: {derived_from: tosca.relationships.DependsOn}

node_types:
  tosca.nodes.nfv.VNF:
    derived_from: tosca.nodes.Root
    properties:
      flavour_id: {type: string}
    requirements:
      - virtual_link:
          capability: tosca.capabilities.nfv.VirtualLinkable
          relationship: tosca.relationships.nfv.VirtualLinksTo
          occurrences: [0, 1]

  tosca.nodes.nfv.Vdu.Compute:
    derived_from: tosca.nodes.Root
    properties:
      name: {type: string}
      vdu_profile: {type: tosca.datatypes.nfv.VduProfile}
    capabilities:
      virtual_binding: tosca.capabilities.nfv.VirtualBindable

  tosca.nodes.nfv.VduCp:
    derived_from: tosca.nodes.Root
    requirements:
      - virtual_binding:
          capability: tosca.capabilities.nfv.VirtualBindable
          relationship: tosca.relationships.nfv.VirtualBindsTo
      - virtual_link:
          capability: tosca.capabilities.nfv.VirtualLinkable
          relationship: tosca.relationships.nfv.VirtualLinksTo

  tosca.nodes.nfv.VnfVirtualLink:
    derived_from: tosca.nodes.Root
    capabilities:
      virtual_linkable: tosca.capabilities.nfv.VirtualLinkable

  example.Firewall:
    derived_from: tosca.nodes.nfv.VNF
