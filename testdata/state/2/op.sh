echo "creating $TOSCA_NODE"
[ "$TOSCA_NODE" = app ] || echo port=5432 >"$TOSCA_OUTPUTS"
[ "$TOSCA_NODE" = db ] || sleep "${PAUSE:-0}"
echo $TOSCA_NODE $TOSCA_OPERATION $greeting $port >>"${WORK:-.}/trace"
