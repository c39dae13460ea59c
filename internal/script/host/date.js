// A Date whose local time zone is UTC on every machine.
'use strict';

/** @type {any} */
const Native = Date;
const { prototype } = Native;

for (const unit of ['FullYear', 'Month', 'Date', 'Hours', 'Minutes', 'Seconds', 'Milliseconds']) {
  prototype[`get${unit}`] = prototype[`getUTC${unit}`];
  prototype[`set${unit}`] = prototype[`setUTC${unit}`];
}
prototype.getDay = prototype.getUTCDay;
prototype.getTimezoneOffset = () => 0;
prototype.toString = prototype.toLocaleString = prototype.toUTCString;
prototype.toDateString = prototype.toLocaleDateString = function () {
  return this.toUTCString().replace(/ \d\d:.*/, '');
};
prototype.toTimeString = prototype.toLocaleTimeString = function () {
  return this.toUTCString().replace(/.* (?=\d\d:)/, '');
};

/**
 * @param {unknown} date
 * @returns {number}
 */
function parse(date) {
  const text = String(date).trim();
  if (/^[-+]?\d+(-\d\d){0,2}$|(Z|GMT|UTC?|[CEMP][DS]T|:\d\d(\.\d+)? ?[-+]\d\d:?\d\d|(GMT|UTC)[-+]\d+|\))$/.test(text)) {
    return Native.parse(text);
  }
  return Native.parse(/\dT\d/.test(text) ? `${text}Z` : `${text} UTC`);
}

/** @param {unknown[]} parts */
function UTCDate(...parts) {
  if (!new.target) return new Native().toString();
  if (parts.length > 1) return Reflect.construct(Native, [Native.UTC(...parts)], new.target);
  return Reflect.construct(Native, typeof parts[0] === 'string' ? [parse(parts[0])] : parts, new.target);
}

prototype.constructor = Object.assign(UTCDate, { prototype, parse, now: Native.now, UTC: Native.UTC });
module.exports = UTCDate;
