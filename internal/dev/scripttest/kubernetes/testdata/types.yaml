tosca_definitions_version: tosca_simple_yaml_1_3

artifact_types:
  tosca.artifacts.Deployment.Image.Container.Docker:
    derived_from: tosca.artifacts.Deployment.Image

node_types:
  test.Service:
    derived_from: tosca.nodes.SoftwareComponent
    capabilities:
      endpoint: tosca.capabilities.Endpoint
      second: tosca.capabilities.Endpoint
    requirements:
      - peer: {capability: tosca.capabilities.Endpoint, relationship: tosca.relationships.ConnectsTo, occurrences: [0, UNBOUNDED]}
    interfaces:
      Standard: {operations: {start: /bin/serve}}

  test.Front:
    derived_from: test.Service
    capabilities:
      public: tosca.capabilities.Endpoint.Public

  tosca.nodes.Container.Application.Docker:
    derived_from: tosca.nodes.Root
    capabilities:
      endpoint: tosca.capabilities.Endpoint

  tosca.nodes.WebServer.Nodejs:
    derived_from: tosca.nodes.WebServer

  toscana.nodes.JavaRuntime:
    derived_from: tosca.nodes.SoftwareComponent
    capabilities:
      host: tosca.capabilities.Compute

  toscana.nodes.JavaApplication:
    derived_from: tosca.nodes.Root
    properties:
      vm_options: {type: string, required: false}
      arguments: {type: list, entry_schema: string, required: false}
    requirements:
      - host: {capability: tosca.capabilities.Compute, relationship: tosca.relationships.HostedOn}
