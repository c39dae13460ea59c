# Its names and values have what would end or steer a text in some language, or on a terminal.
tosca_definitions_version: tosca_simple_yaml_1_3
dsl_definitions:
  text: &text "\"'`<b>&amp;]]>--><!--</script><img src=x onerror=alert(2)>${x}$(exit 9)<<E %%{init}%% #35; [a](b) *c* direction TB ﬂ°°60¶ß \\G\\\x01\e]0;t\a\r\nFORGED\t\x7f\x85\x9b\u2028\u202e\ufffeЖ😀"
  host: &host "host\"'<i>$x\e[2J\nFORGED\u202eЖ😀"
description: *text
metadata: {template_name: *text}
node_types:
  *text :
    derived_from: tosca.nodes.SoftwareComponent
    properties:
      *text : {type: string}
    attributes:
      *host : {type: string}
topology_template:
  inputs:
    word: {type: string, default: *text, description: *text}
  node_templates:
    *host : {type: tosca.nodes.Compute}
    *text :
      type: *text
      description: *text
      properties:
        *text : {get_input: word}
      requirements: [host: *host]
      interfaces:
        Standard:
          operations:
            create:
              implementation: say.sh
              inputs: {WORD: {get_input: word}}
              outputs: {said: [SELF, *host]}
            configure:
              implementation: say.sh
              inputs: {PASSWORD: secret, WORD: *host}
            start:
              implementation: say.sh
              inputs: {WORD: {get_input: word}}
  groups:
    *text : {type: tosca.groups.Root, members: [*text]}
  policies:
    - *text : {type: tosca.policies.Root, targets: [*host]}
  workflows:
    odd:
      description: *text
      inputs:
        *text : {type: string, default: *text}
      steps:
        *text :
          target: *text
          filter: [state: [equal: *text]]
          activities: [call_operation: Standard.start]
    *text :
      steps:
        a: {target: *host, activities: [set_state: creating]}
  outputs:
    *text : {value: {get_input: word}}
