# A "machine" on this computer: a real sshd on loopback, with its own keys and home. It needs no provider and no account.

variable "tosca" {
  type = any
}

variable "image" {
  description = "Stands for what a real machine boots from. Another one replaces the machine."
  type        = string
  default     = "plain"
}

# This is apart from the start, as OpenTofu runs no destroy provisioner for a resource whose creation was interrupted.
resource "terraform_data" "machine" {
  triggers_replace = var.image

  provisioner "local-exec" {
    when    = destroy
    command = "sh machine.sh destroy"
  }
}

resource "terraform_data" "start" {
  triggers_replace = terraform_data.machine.id
  # OpenTofu knows this only after the start, and so does not read the files in it before they exist.
  input = "machine"

  provisioner "local-exec" {
    command = "sh machine.sh start"
  }
}

resource "terraform_data" "login" {
  triggers_replace = terraform_data.start.id
  input = {
    ssh      = trimspace(try(file("${terraform_data.start.output}/destination"), ""))
    host_key = trimspace(try(file("${terraform_data.start.output}/host_key.pub"), ""))
    key      = sensitive(try(file("${terraform_data.start.output}/login_key"), ""))
  }

  lifecycle {
    ignore_changes = [input]
  }
}

resource "terraform_data" "size" {
  input = try(var.tosca.capabilities.host, {})
}

output "machine_id" {
  value = terraform_data.machine.id
}

output "ssh" {
  value = terraform_data.login.output.ssh
}

output "host_key" {
  value = terraform_data.login.output.host_key
}

output "key" {
  value     = terraform_data.login.output.key
  sensitive = true
}
