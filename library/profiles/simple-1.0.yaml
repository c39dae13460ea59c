# What TOSCA Simple Profile 1.0 has otherwise than 1.1: the storage nodes' own names lack `Storage.`.
#
# 1.0 puts num_cpus and its like on the Container capability itself. Here they still come from the Compute
# capability of 1.1, so that an imported file of a later version finds its hosts.
tosca_definitions_version: tosca_simple_yaml_1_3

node_types:
  tosca.nodes.Storage.ObjectStorage:
    description: A store of objects, reached over a network.
    metadata: {partitura.names: ObjectStorage Storage.ObjectStorage tosca.nodes.ObjectStorage}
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
    metadata: {partitura.names: BlockStorage Storage.BlockStorage tosca.nodes.BlockStorage}
    derived_from: tosca.nodes.Root
    properties:
      size: {type: scalar-unit.size, required: false, constraints: [{greater_or_equal: 1 MB}]}
      volume_id: {type: string, required: false, description: An existing volume to use.}
      snapshot_id: {type: string, required: false, description: A snapshot to start from.}
    capabilities:
      attachment: {type: tosca.capabilities.Attachment}

  # The listing's `node: tosca.nodes.Container` names no type; 1.1 corrects it so.
  tosca.nodes.Container.Application:
    description: An application in a container.
    metadata: {partitura.names: Container.Application}
    derived_from: tosca.nodes.Root
    requirements:
      - host:
          capability: tosca.capabilities.Container
          node: tosca.nodes.Container.Runtime
          relationship: tosca.relationships.HostedOn
