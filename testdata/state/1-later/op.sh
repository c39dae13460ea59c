echo $TOSCA_NODE $TOSCA_OPERATION $release >>"${WORK:-.}/trace"
[ "$release" != bad ]
