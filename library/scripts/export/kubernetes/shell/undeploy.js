// undeploy.sh
'use strict';

const { REMEMBER, SHARED_FLAGS, preamble } = require('./common');

/** @import { Options } from '../model' */

/**
 * @param {Options} options
 * @returns {string}
 */
function undeployScript(options) {
  const usage = 'undeploy.sh [--yes] [--delete-claims] [--timeout SECONDS] [--adopt NAME]';
  const flags = ['--delete-claims    also delete the claims, and with them the data'];
  return `${preamble(options, `Removes ${options.owner} from kubectl's current context.`, usage, flags)}

running='current|recreate|paused|kept|gone|gone-with-volume'
doomed=$running
deletes_claims=false
while [ $# -gt 0 ]; do
  case $1 in
${SHARED_FLAGS}
    --delete-claims) deletes_claims=true ;;
    *) fail "$usage" ;;
  esac
  shift
done

connect
survey
each earlier tell_of_earlier
show "These are not resources of $application, and stay:" foreign
show 'These will be removed:' "$doomed"
refuse_guess doubtful 'nothing was removed'
if "$deletes_claims"; then
  refuse_guess guessed-claim 'nothing was removed'
  show 'These claims will be deleted, with their data:' claim
  doomed="$doomed|claim"
else
  show 'These claims stay, unless you give --delete-claims:' claim
fi
if [ -z "$(found "$doomed")" ]; then
  say "There is nothing of $application to remove."
  exit
fi
confirm "Remove $application from" 'nothing was removed'
${REMEMBER}
each label label_claim
each "$running" remove_with_pods
if "$deletes_claims"; then each claim remove; fi
`;
}

module.exports = { undeployScript };
