import { useState } from 'react';
import type { Role } from '../../server/auth/roles';
import { Field, Select } from '../_ui/form';
import { ROLE_LOOKS } from './roles';

export function RoleField({ initial }: { initial: Role }) {
  const [role, setRole] = useState(initial);
  return (
    <Field label="Role" hint={ROLE_LOOKS[role].may}>
      <Select name="role" value={role} onChange={(event) => setRole(event.target.value as Role)}>
        {Object.entries(ROLE_LOOKS).map(([value, { name }]) => (
          <option key={value} value={value}>
            {name}
          </option>
        ))}
      </Select>
    </Field>
  );
}
