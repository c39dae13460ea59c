tosca_definitions_version: tosca_simple_yaml_1_3
description: Two filters, which share their state over a link of their own.

imports: [types.yaml]

topology_template:
  substitution_mappings:
    node_type: example.Firewall
    substitution_filter:
      properties:
        - flavour_id: {equal: paired}
    requirements:
      virtual_link: [outside, virtual_link]

  node_templates:
    filter:
      type: tosca.nodes.nfv.Vdu.Compute
      properties:
        name: filter
        vdu_profile: {min_number_of_instances: 2, max_number_of_instances: 4}

    outside:
      type: tosca.nodes.nfv.VduCp
      requirements:
        - virtual_binding: filter

    inside:
      type: tosca.nodes.nfv.VduCp
      requirements:
        - virtual_binding: filter
        - virtual_link: sync

    sync:
      type: tosca.nodes.nfv.VnfVirtualLink
