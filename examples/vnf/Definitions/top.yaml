tosca_definitions_version: tosca_simple_yaml_1_3
description: A firewall, as a VNF with two deployment flavours.

imports: [types.yaml, single.yaml, paired.yaml]

topology_template:
  inputs:
    selected_flavour: {type: string, description: Either single or paired.}

  node_templates:
    firewall:
      type: example.Firewall
      properties:
        flavour_id: {get_input: selected_flavour}
