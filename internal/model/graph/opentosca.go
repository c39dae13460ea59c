package graph

// The artifact types of the implementations of TOSCA 1.0 XML.
const (
	// OpenTOSCABash and OpenTOSCAPython are scripts that follow OpenTOSCA's conventions.
	OpenTOSCABash   = "opentosca.artifacts.Bash"
	OpenTOSCAPython = "opentosca.artifacts.Python"
	// OpenTOSCAService is what only OpenTOSCA's container can run, such as a WAR.
	OpenTOSCAService = "opentosca.artifacts.Service"
)
