# An EC2 instance for a Compute node: the smallest of the listed types that has its num_cpus and mem_size,
# with the volumes that it is attached to. Credentials come from the environment, as for any use of AWS.

terraform {
  required_providers {
    aws = { source = "registry.terraform.io/hashicorp/aws", version = "~> 6.0" }
    tls = { source = "registry.terraform.io/hashicorp/tls", version = "~> 4.0" }
  }
}

variable "tosca" {
  type = any
}

variable "region" {
  type = string
}

variable "zone" {
  description = "The letter of the availability zone."
  type        = string
  default     = "a"
}

variable "ami" {
  description = "An image for x86-64 that has cloud-init."
  type        = string
}

variable "user" {
  description = "The image's login, such as admin or ubuntu. With none, the machine is made and never reached."
  type        = string
  default     = null
}

variable "security_groups" {
  description = "The IDs of groups of the default VPC. One must let SSH in from where clout runs."
  type        = list(string)
  default     = null
}

variable "types" {
  description = "The instance types to choose from, the cheapest first."
  type        = list(object({ name = string, cpus = number, gib = number }))
  default = [
    { name = "t3.micro", cpus = 2, gib = 1 },
    { name = "t3.small", cpus = 2, gib = 2 },
    { name = "t3.medium", cpus = 2, gib = 4 },
    { name = "t3.large", cpus = 2, gib = 8 },
    { name = "t3.xlarge", cpus = 4, gib = 16 },
    { name = "t3.2xlarge", cpus = 8, gib = 32 },
    { name = "m5.4xlarge", cpus = 16, gib = 64 },
  ]
}

provider "aws" {
  region = var.region
}

locals {
  cpus    = try(var.tosca.capabilities.host.num_cpus, 1)
  gib     = trimsuffix(try(var.tosca.capabilities.host.mem_size, "0 B"), " B") / pow(2, 30)
  fitting = [for type in var.types : type.name if type.cpus >= local.cpus && type.gib >= local.gib]
  volumes = { for link in var.tosca.relationships : "${link.target}-${link.target_instance}" => link if can(link.attributes.volume_id) }
}

# The machine is given its key, so the key is known before the first login.
resource "tls_private_key" "host" {
  algorithm = "ED25519"
}

resource "tls_private_key" "login" {
  algorithm = "ED25519"
}

resource "aws_instance" "this" {
  ami                    = var.ami
  instance_type          = try(local.fitting[0], "none")
  availability_zone      = "${var.region}${var.zone}"
  vpc_security_group_ids = var.security_groups
  tags                   = { Name = "${var.tosca.node}-${var.tosca.instance}" }

  user_data = "#cloud-config\n${yamlencode({
    ssh_authorized_keys = [trimspace(tls_private_key.login.public_key_openssh)]
    ssh_keys = {
      ed25519_private = tls_private_key.host.private_key_openssh
      ed25519_public  = trimspace(tls_private_key.host.public_key_openssh)
    }
  })}"

  lifecycle {
    precondition {
      condition     = length(local.fitting) > 0
      error_message = "None of the instance types has so many CPUs and so much memory. List a larger one in the variable types."
    }
  }
}

# With several volumes, give each relationship a device.
resource "aws_volume_attachment" "this" {
  for_each    = local.volumes
  instance_id = aws_instance.this.id
  volume_id   = each.value.attributes.volume_id
  device_name = try(each.value.properties.device, "/dev/sdf")
}

output "machine_id" {
  value = aws_instance.this.id
}

output "ssh" {
  value = var.user == null ? null : "${var.user}@${coalesce(aws_instance.this.public_ip, aws_instance.this.private_ip)}"
}

output "host_key" {
  value = tls_private_key.host.public_key_openssh
}

output "key" {
  value     = tls_private_key.login.private_key_openssh
  sensitive = true
}

output "address" {
  value = aws_instance.this.private_ip
}

output "public_address" {
  value = coalesce(aws_instance.this.public_ip, aws_instance.this.private_ip)
}
