// The XML documents of transcribe.newXmlDocument.
'use strict';

const { escapeAttribute, escapeText } = require('../../export/xml');

const FORBIDDEN = /[^\t\n\r -\uFFFD]/g;

/**
 * @param {string} name
 * @returns {string}
 */
function checked(name) {
  if (!/^[A-Za-z_\u00C0-\uFFFD][\w.:\u00B7-\uFFFD-]*$/.test(name)) throw new Error(`${JSON.stringify(name)} is not a name in XML`);
  return name;
}

class XmlElement {
  /** @param {string} [tag] None for the document itself. */
  constructor(tag) {
    this.tag = tag;
    /** @type {Map<string, string>} */
    this.attributes = new Map();
    /** @type {(XmlElement | string)[]} Elements, and markup that is ready. */
    this.children = [];
    this.hasText = false;
  }

  /**
   * @param {string} tag
   * @returns {XmlElement}
   */
  createElement(tag) {
    const child = new XmlElement(checked(tag));
    this.children.push(child);
    return child;
  }

  /**
   * @param {string} name
   * @param {unknown} value
   */
  createAttr(name, value) {
    this.attributes.set(checked(name), escapeAttribute(String(value)));
  }

  /** @param {unknown} text */
  createText(text) {
    this.children.push(escapeText(String(text)));
    this.hasText = true;
  }

  /** @param {unknown} text */
  createCharData(text) {
    this.createText(text);
  }

  /** @param {unknown} text */
  setText(text) {
    this.children = [escapeText(String(text)), ...this.children.filter((child) => typeof child !== 'string' || child.startsWith('<'))];
    this.hasText = true;
  }

  /** @param {string} text */
  createComment(text) {
    this.children.push(`<!--${text.replace(/-(?=-|$)/g, '- ').replace(FORBIDDEN, '\uFFFD')}-->`);
  }

  /**
   * @param {string} target
   * @param {string} instruction
   */
  createProcInst(target, instruction) {
    this.children.push(`<?${checked(target)} ${instruction.replaceAll('?>', '? >').replace(FORBIDDEN, '\uFFFD')}?>`);
  }

  /**
   * @param {string} [margin] What starts a new line.
   * @returns {string}
   */
  toString(margin = '\n') {
    const inner = this.tag === undefined ? margin : `${margin}  `;
    const children = this.children.map((child) => (typeof child === 'string' ? child : child.toString(inner)));
    if (this.tag === undefined) return `${children.join(margin)}\n`;
    const start = this.tag + [...this.attributes].map(([name, value]) => ` ${name}="${value}"`).join('');
    if (children.length === 0) return `<${start}/>`;
    return `<${start}>${this.hasText ? children.join('') : inner + children.join(inner) + margin}</${this.tag}>`;
  }
}

module.exports = { XmlElement };
