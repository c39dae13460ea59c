// The variables of a BPEL process, declared as they are needed.
'use strict';

const { element, textElement } = require('./elements');

class Variables {
  constructor() {
    /** @type {Map<string, import('./elements').Element>} */
    this.declared = new Map();
    /** @type {Map<string, string>} */
    this.winners = new Map();
    for (const name of ['request', 'outcome']) this.declare(name, `messageType="tns:${name}"`);
  }

  /**
   * @param {string} name
   * @param {string} type An attribute.
   * @param {string} [initial]
   * @returns {string} The name.
   */
  declare(name, type, initial) {
    this.declared.set(name, element('variable', ` name="${name}" ${type}`, initial === undefined ? [] : [textElement('from', initial)]));
    return name;
  }

  /** @param {string} name */
  verdict(name) {
    return this.declare(name, 'messageType="tns:verdict"');
  }

  /** @param {string} name */
  flag(name) {
    return this.declare(name, 'type="xsd:boolean"', 'false()');
  }

  /**
   * @param {string} race
   * @returns {string} The variable with the winning step's number from 1, or 0.
   */
  winner(race) {
    const name = this.winners.get(race) ?? this.declare(`winner${this.winners.size + 1}`, 'type="xsd:int"', '0');
    this.winners.set(race, name);
    return name;
  }
}

module.exports = { Variables };
