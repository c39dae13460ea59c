// Starts Debian's browsers with nothing that would reach for the network.
import { chromium, firefox } from 'playwright-core';

export const launchers = {
  chromium: (executablePath) => chromium.launch({
    executablePath,
    args: [
      '--disable-gpu', '--disable-quic', '--no-first-run', '--disable-background-networking', '--disable-component-update', '--disable-sync',
      '--host-resolver-rules=MAP * ~NOTFOUND',
    ],
  }),
  // This channel drives a stock Firefox, over WebDriver BiDi.
  'firefox-esr': (executablePath) => firefox.launch({
    executablePath,
    channel: 'moz-firefox',
    firefoxUserPrefs: {
      'network.dns.disabled': true,
      'network.trr.mode': 5,
      'network.captive-portal-service.enabled': false,
      'network.connectivity-service.enabled': false,
      'dom.push.connection.enabled': false,
      'dom.ipc.processPrelaunch.enabled': false,
    },
  }),
};
