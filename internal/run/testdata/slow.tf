# This makes one resource, and then lasts while the file "hold" exists. WORKER is set only on Temporal.
resource "terraform_data" "first" {
  provisioner "local-exec" { command = "echo make $WORKER >>$WORK/trace" }
  provisioner "local-exec" {
    when    = destroy
    command = "echo destroy $WORKER >>$WORK/trace"
  }
}
resource "terraform_data" "second" {
  depends_on = [terraform_data.first]
  provisioner "local-exec" { command = "echo $PPID >$WORK/tofu$WORKER.pid; while [ -e $WORK/hold$WORKER ]; do sleep 0.1; done" }
}
output "local" { value = true }
