tosca_definitions_version: tosca_simple_yaml_1_3

description: >-
  Three applications and two hosts with three slots between them. The api would fit on the GPU host,
  which comes first, but then the trainer would have no place. Try -i trainer_memory=64GB for an
  explanation of why no host fits, and -i api_memory=16GB for one of too few slots.

capability_types:
  Slot: {}

node_types:
  Host:
    properties:
      memory: {type: scalar-unit.size}
      gpu: {type: boolean, default: false}
    capabilities:
      slot: {type: Slot, occurrences: [0, 2]}
  Application:
    requirements:
      - runs_on: {capability: Slot}

topology_template:
  inputs:
    api_memory: {type: scalar-unit.size, default: 2 GB}
    trainer_memory: {type: scalar-unit.size, default: 16 GB}

  node_templates:
    big:
      type: Host
      properties: {memory: 32 GB, gpu: true}
      capabilities:
        slot: {occurrences: [0, 1]}
    small:
      type: Host
      properties: {memory: 8 GB}

    api:
      type: Application
      requirements:
        - runs_on:
            node_filter:
              properties:
                - memory: {greater_or_equal: {get_input: api_memory}}
    cron:
      type: Application
    trainer:
      type: Application
      requirements:
        - runs_on:
            node_filter:
              properties:
                - gpu: {equal: true}
                - memory: {greater_or_equal: {get_input: trainer_memory}}
