// The page's style sheet.
'use strict';

const STYLES = `
* { box-sizing: border-box }
body { margin: 0; height: 100vh; display: grid; grid-template: auto minmax(0, 1fr) / minmax(0, 1fr) 340px; font: 13px/1.4 system-ui, sans-serif; color: #1f2937 }
@media (max-width: 700px) { body { grid-template: auto minmax(0, 3fr) minmax(0, 2fr) / minmax(0, 1fr) } }
header { grid-column: 1 / -1; display: flex; flex-wrap: wrap; gap: 8px; align-items: center; padding: 8px 14px; border-bottom: 1px solid #d1d5db }
h1 { margin: 0 12px 0 0; max-width: 30vw; font-size: 16px; overflow: hidden; text-overflow: ellipsis; white-space: nowrap }
nav { flex: 1 1 200px; display: flex; gap: 4px; overflow-x: auto }
button, #search { font: inherit; color: inherit; padding: 4px 10px; border: 1px solid #d1d5db; border-radius: 6px; background: #fff; white-space: nowrap }
button { cursor: pointer }
button[aria-pressed=true] { background: #1f2937; border-color: #1f2937; color: #fff }
#search { width: 260px }

aside { overflow-y: auto; padding: 14px; border-left: 1px solid #d1d5db; overflow-wrap: anywhere }
aside h2 { margin: 0; font-size: 16px }
aside h3 { margin: 16px 0 4px; font-size: 12px; color: #4b5563 }
aside p { margin: 4px 0 }
aside button { display: block; padding: 2px 0; border: 0; color: #1d4ed8; text-align: left; white-space: normal }
table { width: 100%; table-layout: fixed; border-collapse: collapse }
th, td { padding: 3px 6px 3px 0; border-top: 1px solid #e5e7eb; text-align: left; vertical-align: top; font-weight: normal; white-space: pre-wrap }
th { width: 40% }
small { display: block; color: #6b7280; font-size: 11px }

#canvas { width: 100%; height: 100%; background: #f9fafb; cursor: grab; touch-action: none; user-select: none }
marker { fill: #4b5563 }
text { fill: #4b5563; font-size: 11px }
text.name { fill: #111827; font-size: 13px; font-weight: 600 }
.item { cursor: pointer }
.item rect { fill: #fff; stroke: #9ca3af }
.machine rect, .host rect, .delegate rect { fill: #dbeafe; stroke: #60a5fa }
.holder.node rect, .operation rect { fill: #dcfce7; stroke: #4ade80 }
.group rect, .policy rect, .control rect { fill: #fef3c7; stroke: #f59e0b }
.substituted rect { stroke-dasharray: 4 3 }
circle { fill: #4b5563 }
.line path { fill: none; stroke: #6b7280; stroke-width: 1.3; marker-end: url(#head) }
.line text { text-anchor: middle; paint-order: stroke; stroke: #f9fafb; stroke-width: 4; stroke-linejoin: round }
.line.reference path { stroke-dasharray: 5 4; stroke: #d97706 }
.searching .item:not(.found), .searching .line:not(.found) { opacity: .25 }
#scene .found rect { stroke: #c026d3; stroke-width: 2; vector-effect: non-scaling-stroke }
#scene .selected rect, #scene .selected path { stroke: #1d4ed8; stroke-width: 2.5 }
.far text { display: none }
`;

module.exports = { STYLES };
