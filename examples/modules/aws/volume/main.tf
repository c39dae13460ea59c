# An EBS volume for a BlockStorage node, of its size. The module "compute" attaches it.

terraform {
  required_providers {
    aws = { source = "registry.terraform.io/hashicorp/aws", version = "~> 6.0" }
  }
}

variable "tosca" {
  type = any
}

variable "region" {
  type = string
}

variable "zone" {
  description = "The letter of the availability zone. A volume must be in that of its machine."
  type        = string
  default     = "a"
}

provider "aws" {
  region = var.region
}

resource "aws_ebs_volume" "this" {
  availability_zone = "${var.region}${var.zone}"
  size              = ceil(trimsuffix(var.tosca.properties.size, " B") / pow(2, 30))
  snapshot_id       = try(var.tosca.properties.snapshot_id, null)
  type              = "gp3"
  encrypted         = true
  tags              = { Name = "${var.tosca.node}-${var.tosca.instance}" }
}

output "volume_id" {
  value = aws_ebs_volume.this.id
}
