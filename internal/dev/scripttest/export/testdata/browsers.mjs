// Starts Debian's browsers with nothing that would reach for the network.
import puppeteer from 'puppeteer-core';

const PATIENCE = { timeout: 120_000, protocolTimeout: 300_000 };

export const launchers = {
  chromium: (executablePath) => puppeteer.launch({
    ...PATIENCE,
    executablePath,
    pipe: true,
    args: [
      '--disable-gpu', '--disable-quic', '--no-first-run', '--disable-background-networking', '--disable-component-update', '--disable-sync',
      '--host-resolver-rules=MAP * ~NOTFOUND',
      // Chromium does not start as root with its sandbox.
      ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
    ],
  }),
  'firefox-esr': (executablePath) => puppeteer.launch({
    ...PATIENCE,
    executablePath,
    browser: 'firefox',
    extraPrefsFirefox: {
      'network.dns.disabled': true,
      'network.trr.mode': 5,
      'network.captive-portal-service.enabled': false,
      'network.connectivity-service.enabled': false,
      'dom.push.connection.enabled': false,
      'dom.ipc.processPrelaunch.enabled': false,
    },
  }),
};
