# Types that tools build in, and so templates use without defining them: the non-normative ones of the
# Simple Profile's chapter 9, OpenStack's, and TOSCAna's for Java. A template's own type of the same name wins.
tosca_definitions_version: tosca_simple_yaml_1_3

artifact_types:
  tosca.artifacts.Deployment.Image.Container.Docker:
    description: The name of a container image.
    metadata: {partitura.names: Deployment.Image.Container.Docker}
    derived_from: tosca.artifacts.Deployment.Image

  tosca.artifacts.Deployment.Image.VM.ISO:
    description: A machine's disk, as an ISO file.
    metadata: {partitura.names: Deployment.Image.VM.ISO}
    derived_from: tosca.artifacts.Deployment.Image.VM
    mime_type: application/octet-stream
    file_ext: [iso]

  tosca.artifacts.Deployment.Image.VM.QCOW2:
    description: A machine's disk, as a QCOW2 file.
    metadata: {partitura.names: Deployment.Image.VM.QCOW2}
    derived_from: tosca.artifacts.Deployment.Image.VM
    mime_type: application/octet-stream
    file_ext: [qcow2]

  tosca.artifacts.template.Jinja2:
    description: Text for Jinja2 to fill in.
    metadata: {partitura.names: template.Jinja2 Template.Jinja2}
    derived_from: tosca.artifacts.template

  tosca.artifacts.template.Twig:
    description: Text for Twig to fill in.
    metadata: {partitura.names: template.Twig Template.Twig}
    derived_from: tosca.artifacts.template

capability_types:
  tosca.capabilities.Container.Docker:
    description: Runs Docker containers.
    metadata: {partitura.names: Container.Docker}
    derived_from: tosca.capabilities.Container
    properties:
      version: {type: list, entry_schema: {type: version}, required: false}
      publish_all: {type: boolean, default: false, required: false}
      publish_ports: {type: list, entry_schema: {type: tosca.datatypes.network.PortSpec}, required: false}
      expose_ports: {type: list, entry_schema: {type: tosca.datatypes.network.PortSpec}, required: false}
      volumes: {type: list, entry_schema: {type: string}, required: false}
      host_id: {type: string, required: false}
      volume_id: {type: string, required: false}

node_types:
  # `host` is not narrowed to the Docker capability, which no normative runtime offers.
  tosca.nodes.Container.Application.Docker:
    description: An application in a Docker container.
    metadata: {partitura.names: Container.Application.Docker Application.Docker}
    derived_from: tosca.nodes.Container.Application

  tosca.nodes.WebServer.Apache:
    description: The Apache HTTP server.
    metadata: {partitura.names: WebServer.Apache Apache}
    derived_from: tosca.nodes.WebServer

  # The listing's default for `github_url` is somebody's example, and is left out.
  tosca.nodes.WebServer.Nodejs:
    description: A Node.js runtime.
    metadata: {partitura.names: WebServer.Nodejs Nodejs}
    derived_from: tosca.nodes.WebServer
    properties:
      github_url: {type: string, required: false, description: Where its application comes from.}

  tosca.nodes.WebApplication.WordPress:
    description: A WordPress site.
    metadata: {partitura.names: WebApplication.WordPress WordPress}
    derived_from: tosca.nodes.WebApplication
    properties:
      # The listing requires these, and the specification's own examples leave them out.
      admin_user: {type: string, required: false}
      admin_password: {type: string, required: false}
      db_host: {type: string, required: false}
    requirements:
      - database_endpoint:
          capability: tosca.capabilities.Endpoint.Database
          node: tosca.nodes.Database
          relationship: tosca.relationships.ConnectsTo

  tosca.nodes.DBMS.MySQL:
    description: A MySQL server.
    metadata: {partitura.names: DBMS.MySQL}
    derived_from: tosca.nodes.DBMS
    properties:
      port: {type: integer, default: 3306}
      root_password: {type: string, required: true}

  tosca.nodes.Database.MySQL:
    description: One database of a MySQL server.
    metadata: {partitura.names: Database.MySQL}
    derived_from: tosca.nodes.Database
    requirements:
      - host: {node: tosca.nodes.DBMS.MySQL}

  # OpenStack has `link` ask for a Linkable, which no Port has.
  tosca.nodes.network.FloatingIP:
    description: A public address that can move between ports.
    metadata: {partitura.names: FloatingIP network.FloatingIP}
    derived_from: tosca.nodes.Root
    properties:
      floating_network: {type: string}
      floating_ip_address: {type: string, required: false}
      port_id: {type: string, required: false}
    requirements:
      - link:
          capability: tosca.capabilities.Node
          node: tosca.nodes.network.Port
          relationship: tosca.relationships.DependsOn
          occurrences: [0, 1]

  toscana.nodes.JavaRuntime:
    description: A Java virtual machine.
    metadata: {partitura.names: JavaRuntime}
    derived_from: tosca.nodes.SoftwareComponent
    capabilities:
      host: {type: tosca.capabilities.Container}

  toscana.nodes.JavaApplication:
    description: An application that a Java runtime starts from a jar.
    metadata: {partitura.names: JavaApplication}
    derived_from: tosca.nodes.Root
    properties:
      vm_options: {type: string, required: false, description: Options that go before the jar.}
      # TOSCAna takes one string. With no type, a list of words is as good.
      arguments: {required: false, description: Arguments that go after the jar.}
    capabilities:
      app_endpoint: {type: tosca.capabilities.Endpoint}
    requirements:
      - host:
          capability: tosca.capabilities.Container
          node: toscana.nodes.JavaRuntime
          relationship: tosca.relationships.HostedOn

policy_types:
  tosca.policies.Monitoring:
    description: Says how nodes are watched.
    metadata: {partitura.names: Monitoring}
    derived_from: tosca.policies.Root

  tosca.policies.Reservation:
    description: Says which reserved resources nodes use.
    metadata: {partitura.names: Reservation}
    derived_from: tosca.policies.Root
