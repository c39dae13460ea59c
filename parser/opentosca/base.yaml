# What the roots of TOSCA 1.0's types derive from, and the kinds of implementation.
node_types:
  opentosca.nodes.Root:
    description: A node of TOSCA 1.0, where any node may be hosted on any other, or connect to it.
    derived_from: tosca.nodes.Root
    capabilities:
      host: tosca.capabilities.Container
      endpoint: tosca.capabilities.Endpoint
    requirements: &requirements
      - host: {capability: tosca.capabilities.Container, relationship: tosca.relationships.HostedOn, occurrences: [0, UNBOUNDED]}
      - connection: {capability: tosca.capabilities.Endpoint, relationship: tosca.relationships.ConnectsTo, occurrences: [0, UNBOUNDED]}

  opentosca.nodes.Machine:
    description: A virtual machine or a container, on which the scripts of the nodes above it run.
    derived_from: tosca.nodes.Compute
    requirements: *requirements

artifact_types:
  opentosca.artifacts.Bash:
    description: A shell script that follows OpenTOSCA's conventions.
    derived_from: tosca.artifacts.Implementation.Bash

  opentosca.artifacts.Python:
    description: A Python script that follows OpenTOSCA's conventions.
    derived_from: tosca.artifacts.Implementation.Python

  opentosca.artifacts.Service:
    description: An implementation, such as a WAR, that only OpenTOSCA's container can run.
    derived_from: tosca.artifacts.Implementation
