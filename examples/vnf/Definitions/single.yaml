tosca_definitions_version: tosca_simple_yaml_1_3
description: One filter.

imports: [types.yaml]

topology_template:
  substitution_mappings:
    node_type: example.Firewall
    substitution_filter:
      properties:
        - flavour_id: {equal: single}
    requirements:
      virtual_link: [outside, virtual_link]

  node_templates:
    filter:
      type: tosca.nodes.nfv.Vdu.Compute
      properties:
        name: filter
        vdu_profile: {min_number_of_instances: 1, max_number_of_instances: 1}

    outside:
      type: tosca.nodes.nfv.VduCp
      requirements:
        - virtual_binding: filter
