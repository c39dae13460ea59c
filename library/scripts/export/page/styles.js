// The page's style sheet. Each colour is given for the light and the dark theme.
'use strict';

const COLOURS = `
:root {
  color-scheme: light dark;
  --text: light-dark(#182230, #e7ebf2); --muted: light-dark(#4a5567, #aab4c4); --link: light-dark(#1d4ed8, #93bbff);
  --surface: light-dark(#fff, #171c25); --canvas: light-dark(#f6f7f9, #0e1218); --rule: light-dark(#dde1e8, #303948);
  --edge: light-dark(#8792a3, #6c788c); --arrow: light-dark(#556173, #9aa6b8); --accent: light-dark(#2563eb, #6ea8ff);
  --wash: light-dark(#e8f0ff, #1b2a47); --found: light-dark(#b5179e, #f29bea); --chain: light-dark(#7c3aed, #b79bff);
}
.item { --fill: var(--surface); --stroke: var(--edge) }
.holder, .states { --fill: light-dark(#f1f3f7, #1d2430) }
.machine, .host, .delegate { --fill: light-dark(#e6effd, #15233b); --stroke: light-dark(#6d97d9, #4d75b3) }
.policy { --fill: light-dark(#fbeef7, #301a2b); --stroke: light-dark(#c27bb0, #a05f90) }
.group, .data { --fill: light-dark(#e3f6f6, #12292c); --stroke: light-dark(#4d9fa3, #3f8589) }
.part, .substituted { --fill: transparent }
.good, .add { --tone: light-dark(#146c36, #6fdc97); --tint: light-dark(#e2f7e9, #12301e) }
.bad, .remove { --tone: light-dark(#b42318, #ff9d94); --tint: light-dark(#fdeae8, #3b1918) }
.busy, .change { --tone: light-dark(#7d5400, #f3cc66); --tint: light-dark(#fdf4d3, #332a10) }
.replace { --tone: light-dark(#a33e08, #ffb07c); --tint: light-dark(#ffe9d9, #3a2110) }
.idle { --tone: var(--muted); --tint: var(--canvas) }
.item.marked { --fill: var(--tint); --stroke: var(--tone) }
`;

const FRAME = `
* { box-sizing: border-box }
[hidden], #notice:empty, #tagline:empty { display: none !important }
body { margin: 0; height: 100dvh; display: grid; grid-template: auto minmax(0, 1fr) / minmax(0, 1fr) clamp(300px, 29vw, 460px); font: 13px/1.45 system-ui, sans-serif; color: var(--text); background: var(--surface) }
a { color: var(--link); text-underline-offset: 2px }
:focus-visible { outline: 2px solid var(--accent); outline-offset: -2px }
button, #search { font: inherit; color: inherit; min-width: 30px; padding: 4px 10px; border: 1px solid var(--edge); border-radius: 6px; background: var(--surface) }
button { cursor: pointer }
ul, ol { margin: 0; padding: 0; list-style: none }
small { display: block; color: var(--muted); font-size: 11px }

header { grid-column: 1 / -1; display: flex; flex-wrap: wrap; gap: 6px 20px; align-items: center; padding: 8px 16px; border-bottom: 1px solid var(--rule) }
#heading { max-width: 34vw }
h1, #tagline { margin: 0; overflow: hidden; text-overflow: ellipsis; white-space: nowrap }
h1 { font-size: 16px; line-height: 1.3 }
#tagline { color: var(--muted); font-size: 12px }
nav { flex: 1 1 200px; display: flex; gap: 2px; overflow-x: auto; scrollbar-width: thin }
nav a { padding: 5px 12px; border-radius: 6px; color: var(--muted); text-decoration: none; white-space: nowrap }
nav a:hover { background: var(--canvas) }
nav a[aria-current=page] { background: var(--wash); color: var(--link); font-weight: 600 }
#search { flex: 0 1 260px }
#search::placeholder { color: var(--muted) }

main { display: flex; flex-direction: column; min-height: 0; background: var(--canvas) }
#notice { margin: 0; padding: 7px 16px; border-bottom: 1px solid var(--rule); background: var(--wash) }
#notice a { margin-left: 10px }
#footer { position: relative; display: flex; gap: 12px; align-items: center; min-height: 42px; padding: 5px 16px; border-top: 1px solid var(--rule); background: var(--surface); font-size: 12px; color: var(--muted) }
#legend { flex: 1; display: flex; flex-wrap: wrap; gap: 2px 14px }
#legend li { display: flex; gap: 5px; align-items: center }
#keys { display: none; position: absolute; inset: auto 0 100%; margin: 0; padding: 3px 16px; background: var(--wash); pointer-events: none }
main:has(#canvas:focus-visible, #canvas :focus-visible) #keys { display: block }
#zoom { display: flex; gap: 4px; color: var(--text) }
#announcement { position: absolute; width: 1px; height: 1px; margin: 0; overflow: hidden; clip-path: inset(50%) }

#overview { flex: 1; min-height: 0; overflow: auto }
#overview table { width: 100%; border-spacing: 4px; padding: 0 12px 8px }
#overview th, #overview td { padding: 0; text-align: left; font-weight: normal; white-space: nowrap }
#overview thead th { position: sticky; top: 0; padding: 10px 8px 6px; background: var(--canvas); color: var(--text); font-weight: 600 }
#overview a { display: block; max-width: 220px; padding: 4px 8px; overflow: hidden; text-overflow: ellipsis }
#overview td a { max-width: none; border: 1px solid var(--stroke); border-radius: 6px; background: var(--fill); color: var(--text); text-decoration: none }
#overview td a.chain { border-color: var(--chain); box-shadow: 0 0 0 1px var(--chain) }
#overview button { margin: 0 16px 16px }
`;

const PANEL = `
aside { position: relative; display: flex; flex-direction: column; min-height: 0; border-left: 1px solid var(--rule); overflow-wrap: anywhere }
#panel { flex: 1; overflow-y: auto; padding: 14px 16px }
#matches { flex: none; max-height: 36%; overflow-y: auto; padding: 10px 16px; border-bottom: 1px solid var(--rule); background: var(--canvas) }
#matches h2 { font-size: 12px }
#matches a { display: block; margin: 0 -6px; padding: 3px 6px; border-radius: 6px; text-decoration: none }
#matches a[aria-current=true] { background: var(--wash) }
h2 { margin: 0; font-size: 17px; line-height: 1.3 }
#panel :is(a, h2):focus-visible { outline-offset: 2px }
h3 { margin: 18px 0 4px; font-size: 12px }
aside p { margin: 4px 0; white-space: pre-line }
aside li { padding: 3px 0 }
aside ol { padding-left: 24px; list-style: decimal }
dl, dd { margin: 0 }
dl div { display: flex; flex-wrap: wrap; column-gap: 10px; padding: 4px 0; border-top: 1px solid var(--rule) }
dt { min-width: 36%; color: var(--muted) }
dd { flex: auto; white-space: pre-wrap }
dd small { width: 0; min-width: 100% }
pre { margin: 6px 0; padding: 8px; border-radius: 6px; background: var(--canvas); font: 12px/1.4 ui-monospace, monospace; white-space: pre-wrap }
del, ins { display: block; padding: 0 4px 0 20px; background: var(--tint); color: var(--tone); text-decoration: none }
del::before, ins::before { content: "+"; float: left; margin-left: -16px }
del::before { content: "−" }
.badge { display: inline-block; margin-right: 6px; padding: 0 8px; border-radius: 9px; background: var(--tint); color: var(--tone); font-size: 12px; font-weight: 600 }
.problem { margin: 8px 0; padding: 6px 10px; border-left: 3px solid var(--tone); border-radius: 4px; background: var(--tint) }
.bar { display: block; min-width: 3px; height: 4px; margin-top: 2px; border-radius: 2px; background: var(--tone) }

@media (max-width: 760px) {
  body { grid-template: auto minmax(0, 3fr) minmax(0, 2fr) / minmax(0, 1fr) }
  #heading { max-width: 100% }
  #search { flex-grow: 1 }
  aside { border-left: 0; border-top: 1px solid var(--rule) }
}
`;

const DIAGRAM = `
#canvas { flex: 1; min-height: 0; width: 100%; cursor: grab; touch-action: none; user-select: none }
marker { fill: var(--arrow); fill: context-stroke }
text { fill: var(--muted); font-size: 11px }
text.name { fill: var(--text); font-size: 13px; font-weight: 600 }
text.mark { fill: var(--tone); font-weight: 600 }
#scene .item, #scene .line { cursor: pointer; outline: none }
.item rect { fill: var(--fill); stroke: var(--stroke) }
.part rect { stroke-width: 1.5; stroke-dasharray: 2 4; stroke-linecap: round }
.substituted rect, .item.remove rect { stroke-dasharray: 7 4 }
.line path { fill: none; stroke: var(--tone, var(--arrow)); stroke-width: 1.4; marker-end: url(#head) }
.line path.target { stroke: transparent; stroke-width: 20; stroke-dasharray: none; marker-end: none }
.line rect { fill: var(--surface); stroke: var(--tone, var(--rule)) }
.line text { text-anchor: middle; fill: var(--tone, var(--muted)) }
.reference .wire, .unresolved .wire, .message .wire, .failure .wire, .remove .wire { stroke-dasharray: 5 4 }
.failure { --tone: light-dark(#b42318, #ff9d94) }
.line.direct:not(.near, .selected) { opacity: .25 }
.item.chain rect { stroke-width: 2 }
.item.chain:not(.marked) rect, .line.chain .wire { stroke: var(--chain); stroke-width: 2 }
.line.near .wire { stroke: var(--tone, var(--accent)); stroke-width: 2 }
.searching :is(.item, .line):not(.found, .selected, .near, :focus) { opacity: .3 }
#scene .found rect { stroke: var(--found); stroke-width: 2; vector-effect: non-scaling-stroke }
#scene .selected :is(rect, .wire) { stroke: var(--accent); stroke-width: 3; vector-effect: non-scaling-stroke }
#scene .line.selected rect { stroke-width: 1.5 }
#scene .item:focus-visible rect { stroke: var(--text); stroke-width: 3; stroke-dasharray: 6 3; vector-effect: non-scaling-stroke }
.far text, .far .line rect, text.distant { display: none }
.far text.distant { display: block; fill: var(--text); font-weight: 600; text-anchor: middle; dominant-baseline: central; pointer-events: none }
.far .outermost rect { vector-effect: non-scaling-stroke }
.far .marked:not(.good, .idle) rect { stroke-width: 3; vector-effect: non-scaling-stroke }
.searching text.distant { opacity: .3 }
`;

module.exports = { STYLES: COLOURS + FRAME + PANEL + DIAGRAM };
