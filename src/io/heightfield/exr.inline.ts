import { openExr } from '../images/exr.ts';
import { serve } from './serve.ts';

export default serve({ exr: openExr });
