// Package run has no code but its tests of the whole program. Running a plan
// is the work of the packages below it:
//
//	flow        which steps are ready, given what has happened (pure)
//	deployment  a flow with the Clout's values: requests out, results in (pure)
//	launch      from a command and a state to a deployment's run, checked
//	inventory   how hosts are reached
//	executor    one request on one host
//	progress    events, and how they are shown
//	status      what clout status shows
//	state       what is stored, in the folder of --state or as a journal
//	engine      the embedded engine, which joins the above
//	temporal    the engine on Temporal, which decides with the same code
//	remote      what the commands know of that engine
//
// sshtest and temporaltest start real servers for tests.
package run
