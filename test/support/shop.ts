const grants = [{ toolkit: '*', verbs: ['look', 'draft', 'ship'] }];
const limits = { per_call: 60, per_day: 100 };

/** A small policy with one of everything. Each profile is named after its role; `default` is `ops`. */
export const SHOP = {
  toolkits: { shop: ['Shop'] },
  profile_roles: { default: 'ops' },
  rules: [
    { tool: 'Shop.List', verb: 'look' },
    { tool: 'Shop.Note', verb: 'draft' },
    { tool: 'Shop.Send', verb: 'ship' },
    { tool: 'Shop.Pay', verb: 'ship', amount: 'amount' },
    { tool: 'Shop.Close', verb: 'ship', exit: true },
  ],
  roles: {
    ops: { grants, limits },
    auto: { grants, limits, approval: 'mandate' },
    night: { grants, limits, unattended: 'queue' },
    strict: { grants, unattended: 'deny' },
    flexible: { grants, limits, over_limit: 'card' },
    reader: { grants: [{ toolkit: 'shop', verbs: ['look'] }] },
  },
};

export const SHOP_PROFILES = ['default', 'auto', 'night', 'strict', 'flexible', 'reader'];
