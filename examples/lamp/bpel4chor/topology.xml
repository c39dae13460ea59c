<?xml version="1.0" encoding="UTF-8"?>
<topology name="lamp" targetNamespace="urn:partitura:lamp" xmlns:lamp="urn:partitura:lamp"
    xmlns="urn:HPI_IAAS:choreography:schemas:choreography:topology:2006/12">
  <participantTypes>
    <participantType name="Coordination" participantBehaviorDescription="lamp:Coordination"/>
    <participantType name="PHPProvisioning" participantBehaviorDescription="lamp:PHPProvisioning"/>
    <participantType name="MySQLProvisioning" participantBehaviorDescription="lamp:MySQLProvisioning"/>
    <participantType name="SetDBEndpoint" participantBehaviorDescription="lamp:SetDBEndpoint"/>
  </participantTypes>
  <participants>
    <participant name="coordination" type="Coordination"/>
    <participant name="php" type="PHPProvisioning"/>
    <participant name="mysql" type="MySQLProvisioning"/>
    <participant name="wire" type="SetDBEndpoint"/>
  </participants>
  <messageLinks>
    <messageLink name="ml1" sender="coordination" sendActivity="startPHP" receiver="php" receiveActivity="start"/>
    <messageLink name="ml2" sender="php" sendActivity="done" receiver="coordination" receiveActivity="phpDone"/>
    <messageLink name="ml3" sender="coordination" sendActivity="startMySQL" receiver="mysql" receiveActivity="start"/>
    <messageLink name="ml4" sender="mysql" sendActivity="done" receiver="coordination" receiveActivity="mysqlDone"/>
    <messageLink name="ml5" sender="coordination" sendActivity="startWiring" receiver="wire" receiveActivity="start"/>
    <messageLink name="ml6" sender="wire" sendActivity="done" receiver="coordination" receiveActivity="wiringDone"/>
  </messageLinks>
</topology>
