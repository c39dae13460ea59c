# Each Compute becomes an sshd on this computer.
creates:
  tosca.nodes.Compute: {module: ../modules/local}
